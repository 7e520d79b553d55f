package lint

import "slices"

// HostFeatures are the ids that the host provides, as of its release 0.4.2.
var HostFeatures = []string{
	"channels.connect", "channels.manage",
	"core.agents", "core.connectors", "core.execute", "core.observe", "core.web",
	"credentials.self",
	"device.others", "device.own",
	"files.read", "files.readOthers", "files.write", "files.writeOthers",
	"git.connect",
	"machine.control", "machine.read",
	"mcp.apps", "mcp.connect", "mcp.sidecar",
	"packages.manage", "packages.registry",
	"platform.audit", "platform.config", "platform.packages", "platform.packages.approve",
	"platform.projects", "platform.scope", "platform.users", "platform.vector",
	"project.audit", "project.canvas", "project.credentials", "project.credentials.write", "project.dashboard",
	"project.limits", "project.members", "project.roles", "project.sources",
	"server.shell", "server.unconfined",
	"sources.manage", "sources.policy", "sources.privileged",
	"terminal.supervise",
	"workflow.dispatch", "workflow.read", "workflow.write",
}

// retiredFeatures are the host's former ids, by successor. Those under "" have none.
var retiredFeatures = map[string][]string{
	"files.read":         {"drive.read", "drive.search", "files.search"},
	"files.write":        {"drive.write"},
	"files.readOthers":   {"filesystem.observeScoped"},
	"files.writeOthers":  {"filesystem.modifyScoped"},
	"sources.manage":     {"drive.mount", "drive.sync", "sources.mount", "sources.sync"},
	"sources.privileged": {"drive.mount.privileged"},
	"sources.policy":     {"drive.policy"},
	"server.shell":       {"exec.container", "exec.local", "terminal.read", "terminal.local"},
	"server.unconfined":  {"exec.unconfined", "terminal.container", "terminal.unconfined"},
	"device.others":      {"exec.host", "exec.device", "terminal.native", "terminal.device"},
	"machine.control":    {"machine.drive", "exec.machine"},
	"core.execute":       {"core.prompt-polish", "core.conversation.fork"},
	"project.audit":      {"core.logs"},
	"project.members":    {"project.members.invite", "project.agents.assign"},
	"platform.vector":    {"platform.vector.reset", "platform.vector.maintain"},
	"platform.projects":  {"platform.projects.create"},
	"":                   {"drive.mount.host", "packages.author"},
}

// IsHostFeature reports whether an id is, or once was, the host's own.
func IsHostFeature(id string) bool {
	_, retired := successorOf(id)
	return retired || slices.Contains(HostFeatures, id)
}

func successorOf(id string) (successor string, retired bool) {
	for successor, ids := range retiredFeatures {
		if slices.Contains(ids, id) {
			return successor, true
		}
	}
	return "", false
}
