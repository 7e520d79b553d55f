package lint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
	"neuralis/internal/kernel"
)

// shippedFolders must each be named in "files", if the package has them.
var shippedFolders = []string{"dist", "app", "tools", "skills", "workflows", "rules", "instructions", "agents", "docs", "team", "commands"}

// checkInstall holds package.json to what the host demands before it installs a first-party package.
func (s *subject) checkInstall(siblings []*subject) {
	if s.Trust != kernel.FirstParty || !s.NPM.Is(document.Object) {
		return
	}
	// The host's image runs "build" itself, and has no neuralis to call.
	s.requireScript("build", "tsc")
	if s.AppModule != nil {
		s.requireScript("build:ui", "neuralis build ui")
	}
	s.checkFiles()
	s.checkDependencies(siblings)
	if s.NPM.Get("version").Str() == "" {
		s.findings.Add(ruleInstallManifest.At(s.placeInNPM("version"), `package.json has no "version", which the host's installer demands`).
			WithHint(`add "version": "1.0.0"`))
	}
	exports := s.NPM.Get("exports")
	if exports != nil && !exports.Is(document.Null) && exports.Get("./package.json") == nil && exports.Get("./*").Str() != "./*" {
		s.findings.Add(ruleInstallManifest.At(exports.KeyPlace, `"exports" hides package.json, which the host reads through it`).
			WithHint(`add "./package.json": "./package.json"`))
	}
}

// placeInNPM is the place of a key of package.json, or of the object that lacks it.
func (s *subject) placeInNPM(key string) diag.Place {
	if value := s.NPM.Get(key); value != nil {
		return value.KeyPlace
	}
	return s.NPM.Place
}

func (s *subject) requireScript(name, command string) {
	if s.NPM.Get("scripts", name).Str() == "" {
		s.findings.Add(ruleInstallScripts.At(s.placeInNPM("scripts"), "a first-party install needs the script %q in package.json", name).
			WithHint(`add it to "scripts", such as %q: %q`, name, command))
	}
}

func (s *subject) checkFiles() {
	entries := s.NPM.Get("files").Strings()
	var missing []string
	for _, folder := range shippedFolders {
		// The host compares only the first segment, so "./dist" and "**" name nothing.
		names := func(entry string) bool { first, _, _ := strings.Cut(entry, "/"); return first == folder }
		if s.Files.IsFolder(s.Abs(folder)) && !slices.ContainsFunc(entries, names) {
			missing = append(missing, diag.Quote(folder))
		}
	}
	switch list := strings.Join(missing, ", "); {
	case len(entries) == 0:
		s.findings.Add(ruleInstallFiles.At(s.placeInNPM("files"), `a first-party install needs a "files" list in package.json`).
			WithHint(`list what ships, such as "files": [%s]`, cmp.Or(list, `"dist"`)))
	case len(missing) > 0:
		s.findings.Add(ruleInstallFiles.At(s.placeInNPM("files"), `"files" does not name %s, so a first-party install is refused`, list).
			WithHint(`add each by its bare name; "./dist" and "**" do not count`))
	}
}

func (s *subject) checkDependencies(siblings []*subject) {
	for _, dependency := range s.NPM.Get("dependencies").Members() {
		protocol, target, _ := strings.Cut(dependency.Str(), ":")
		if !filepath.IsAbs(target) {
			target = s.Abs(target)
		}
		isSibling := func(other *subject) bool { return other.Dir == target }
		switch {
		case dependency.Key == "@neuralis/package-system" || dependency.Key == "@neuralis/agent-core" || dependency.Key == "@neuralis/brain-core":
			s.findings.Add(ruleInstallManifest.At(dependency.KeyPlace, "%s is the host's own, and cannot be a dependency", diag.Quote(dependency.Key)).
				WithHint(`move it to "peerDependencies"`))
		case (protocol == "file" || protocol == "link") && !fspath.Within(s.Dir, target) && !slices.ContainsFunc(siblings, isSibling):
			s.findings.Add(ruleInstallManifest.At(dependency.Place, "%s lies outside the package, and the host installs only what is inside", dependency.Describe()).
				WithHint("depend on a published version, or move the folder into the package"))
		}
	}
}

var (
	ruleInstallScripts = diag.Define(diag.Rule{
		ID: "install/scripts", Basis: diag.HostSource, Check: diag.Warning, Command: "check --trust first-party",
		Summary:     "A first-party package lacks a build script",
		Explanation: "The host installs a folder only if it has a \"build\" script, and \"build:ui\" too if it declares app.module. A tarball needs neither.",
		Failing:     example.Installable().Replacing(`"build"`, `"compile"`),
		Passing:     example.Installable(),
	})
	ruleInstallFiles = diag.Define(diag.Rule{
		ID: "install/files", Basis: diag.HostSource, Check: diag.Warning, Command: "check --trust first-party",
		Summary:     "A first-party package's \"files\" leaves out a folder",
		Explanation: "The host installs a folder only if \"files\" names each of these that exists: dist, app, tools, skills, workflows, rules, instructions, agents, docs, team and commands.",
		Failing:     example.Tool("", "").And(example.Installable().Replacing(`"tools"`, `"./tools"`)),
		Passing:     example.Tool("", "").And(example.Installable()),
	})
	ruleInstallManifest = diag.Define(diag.Rule{
		ID: "install/manifest", Basis: diag.HostSource, Check: diag.Warning, Command: "check --trust first-party",
		Summary: "A first-party package's package.json cannot be installed",
		Explanation: "The host's installer demands a version, the host's own packages as peers, no file: or link: dependency outside the folder, " +
			"and, if there is an \"exports\" map, an entry for ./package.json.",
		Failing: example.Installable().Replacing(`"version": "1.0.0",`, `"version": "1.0.0", "exports": "./dist/index.js",`),
		Passing: example.Installable(),
	})
)
