package lint

import "slices"

// hostFeatures are the ids that the host provides, as of its release 0.4.2.
var hostFeatures = []string{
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
var retiredFeatures = []struct {
	successor string
	ids       []string
}{
	{"files.read", []string{"drive.read", "drive.search", "files.search"}},
	{"files.write", []string{"drive.write"}},
	{"files.readOthers", []string{"filesystem.observeScoped"}},
	{"files.writeOthers", []string{"filesystem.modifyScoped"}},
	{"sources.manage", []string{"drive.mount", "drive.sync", "sources.mount", "sources.sync"}},
	{"sources.privileged", []string{"drive.mount.privileged"}},
	{"sources.policy", []string{"drive.policy"}},
	{"server.shell", []string{"exec.container", "exec.local", "terminal.read", "terminal.local"}},
	{"server.unconfined", []string{"exec.unconfined", "terminal.container", "terminal.unconfined"}},
	{"device.others", []string{"exec.host", "exec.device", "terminal.native", "terminal.device"}},
	{"machine.control", []string{"machine.drive", "exec.machine"}},
	{"core.execute", []string{"core.prompt-polish", "core.conversation.fork"}},
	{"project.audit", []string{"core.logs"}},
	{"project.members", []string{"project.members.invite", "project.agents.assign"}},
	{"platform.vector", []string{"platform.vector.reset", "platform.vector.maintain"}},
	{"platform.projects", []string{"platform.projects.create"}},
	{"", []string{"drive.mount.host", "packages.author"}},
}

// HostFeatures lists the ids that the host provides.
func HostFeatures() []string {
	return slices.Clone(hostFeatures)
}

// IsHostFeature reports whether an id is, or once was, the host's own.
func IsHostFeature(id string) bool {
	_, retired := successorOf(id)
	return retired || slices.Contains(hostFeatures, id)
}

func successorOf(id string) (successor string, retired bool) {
	for _, row := range retiredFeatures {
		if slices.Contains(row.ids, id) {
			return row.successor, true
		}
	}
	return "", false
}
