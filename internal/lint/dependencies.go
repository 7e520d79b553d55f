package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// platformPackages and hostLibraries are the host's own dependencies, as of its release 0.4.1.
var (
	platformPackages = []string{"@neuralis/admin", "@neuralis/agent-core", "@neuralis/brain-core", "@neuralis/machine-core", "@neuralis/package-system"}
	hostLibraries    = []string{
		"@modelcontextprotocol/sdk", "@tailwindcss/oxide", "bcryptjs", "cors", "dockerode", "express", "lucide-react", "next", "next-auth",
		"react", "react-dom", "react-resizable-panels", "react-rnd", "tailwindcss", "tsx", "zustand",
	}
)

func isHostDependency(name string) bool {
	return slices.Contains(platformPackages, name) || slices.Contains(hostLibraries, name)
}

func (s *subject) checkDependencies(siblings []*subject) {
	for _, kind := range []string{"dependencies", "optionalDependencies", "peerDependencies", "devDependencies"} {
		for _, dependency := range s.NPM.Get(kind).Members() {
			if kind != "dependencies" || s.checkOwnCopy(dependency) {
				s.checkSpecifier(dependency, kind != "devDependencies", siblings)
			}
		}
	}
	for _, peer := range s.NPM.Get("peerDependencies").Members() {
		optional := s.NPM.Get("peerDependenciesMeta", peer.Key, "optional").IsTrue()
		if !optional && !isHostDependency(peer.Key) && !hasPackage(siblings, peer.Key) {
			s.findings.Add(ruleInstallPeer.At(peer.KeyPlace, "the host is not known to have the peer %s, and refuses a package whose peer it lacks", diag.Quote(peer.Key)).
				WithHint(`move it to "dependencies", or mark it as optional in "peerDependenciesMeta"`))
		}
	}
}

// checkOwnCopy reports whether the package may bring its own copy of a dependency.
func (s *subject) checkOwnCopy(dependency *document.Value) bool {
	name, must := diag.Quote(dependency.Key), document.Under(ruleInstallManifest, &s.findings)
	switch {
	case dependency.Key == s.ID:
		must.Fault(dependency.KeyPlace, "remove it", "%s depends on itself, which the host's installer refuses", name)
	case slices.Contains(platformPackages, dependency.Key):
		must.Fault(dependency.KeyPlace, `move it to "peerDependencies"`, "%s is the host's own, and cannot be a dependency", name)
	case isHostDependency(dependency.Key) && s.NPM.Get("peerDependencies", dependency.Key) != nil:
		must.Fault(dependency.KeyPlace, `keep the peer, and move this one to "devDependencies"`, "%s is shared by the host, and cannot be both a peer and a dependency", name)
	default:
		return true
	}
	return false
}

// checkSpecifier judges where a dependency comes from. The host's npm installs all kinds but devDependencies.
func (s *subject) checkSpecifier(dependency *document.Value, installed bool, siblings []*subject) {
	protocol, target, _ := strings.Cut(dependency.Str(), ":")
	if installed && strings.HasPrefix(dependency.Str(), "../") {
		protocol, target = "file", dependency.Str()
	}
	if !filepath.IsAbs(target) {
		target = s.Abs(target)
	}
	isSibling := func(other *subject) bool { return other.Dir == target }
	switch protocol {
	case "file", "link":
		if !vfs.Within(s.Dir, target) && !slices.ContainsFunc(siblings, isSibling) {
			s.findings.Add(ruleInstallManifest.At(dependency.Place, "%s lies outside the package, and the host installs only what is inside", dependency.Describe()).
				WithHint("depend on a published version, or move the folder into the package"))
		}
	case "workspace", "catalog", "portal", "patch":
		if installed && !hasPackage(siblings, dependency.Key) {
			s.findings.Add(ruleInstallManifest.At(dependency.Place, "the host installs with npm, which cannot resolve %s", dependency.Describe()).
				WithHint(`depend on a published version; if the build bundles it, move it to "devDependencies"`))
		}
	}
}

func hasPackage(subjects []*subject, id string) bool {
	return slices.ContainsFunc(subjects, func(s *subject) bool { return s.ID == id })
}

var ruleInstallPeer = diag.Define(diag.Rule{
	ID: "install/peer", Basis: diag.HostSource, Check: diag.Warning, Command: example.CheckFirstParty,
	Summary: "A first-party package needs a peer that the host may lack",
	Explanation: "The host links each peer to its own copy, and refuses the package if it has none. " +
		"It is taken to have the dependencies of its release 0.4.1, and the other packages of the run.",
	Failing: example.InstallableWith(`"peerDependencies": {"vue": "^3.0.0"}`),
	Passing: example.InstallableWith(`"peerDependencies": {"react": "^19.0.0"}`),
})
