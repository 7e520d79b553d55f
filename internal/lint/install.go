package lint

import (
	"cmp"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// shippedFolders must each be named in "files", if the package has them.
var shippedFolders = []string{"dist", "app", "tools", "skills", "workflows", "rules", "instructions", "agents", "docs", "team", "commands"}

var (
	installableVersion = lazyRegexp(`^[0-9A-Za-z.+-]{1,64}$`)
	exampleNames       = []string{"@example/project-package", "@neuralis/example-builtin"}
)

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
	s.checkIdentity()
	s.checkInstallHooks()
	s.checkContracts(siblings)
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

func (s *subject) checkIdentity() {
	switch version := s.NPM.Get("version"); {
	case version.Str() == "":
		s.findings.Add(ruleInstallManifest.At(s.placeInNPM("version"), `package.json has no "version", which the host's installer demands`).
			WithHint(`add "version": "1.0.0"`))
	case !installableVersion().MatchString(version.Text):
		s.findings.Add(ruleInstallManifest.At(version.Place, "the host's installer refuses the version %s", version.Describe()).
			WithHint(`use at most 64 letters, digits, ".", "+" and "-", such as "1.0.0-beta.1"`))
	}
	switch name := s.NPM.Get("name"); {
	case isHostDependency(name.Str()):
		s.findings.Add(ruleInstallManifest.At(name.Place, "%s is one of the host's own dependencies, so its installer refuses the name", name.Describe()).
			WithHint("choose another name, or add a scope of your own"))
	case slices.Contains(exampleNames, name.Str()):
		s.findings.Add(ruleInstallManifest.At(name.Place, "%s is the name of one of the host's examples, which it never loads as first-party", name.Describe()).
			WithHint("choose another name"))
	}
}

func (s *subject) checkInstallHooks() {
	for _, script := range s.NPM.Get("scripts").Members() {
		if slices.Contains([]string{"preinstall", "install", "postinstall"}, script.Key) {
			s.findings.Add(ruleInstallHook.At(script.KeyPlace, "the host's installer never runs the script %q", script.Key).
				WithHint(`do the work in "build" and ship the result; if it is only for development, name it "prepare"`))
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
	ruleInstallHook = diag.Define(diag.Rule{
		ID: "install/hook", Basis: diag.HostSource, Check: diag.Warning, Command: example.CheckFirstParty,
		Summary:     "A first-party package has an install script",
		Explanation: "The host installs with scripts switched off, so whatever preinstall, install or postinstall would make is missing there.",
		Failing:     example.Installable().Replacing(`"build": "tsc"`, `"build": "tsc", "postinstall": "node setup.js"`),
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
		Explanation: "The host's installer demands a plain version, a name that the host does not use, the host's own packages as peers alone, " +
			"no file: or link: dependency of any kind outside the folder, no workspace: or catalog: dependency to install, " +
			"and, if there is an \"exports\" map, an entry for ./package.json.",
		Failing: example.Installable().Replacing(`"version": "1.0.0",`, `"version": "1.0.0", "exports": "./dist/index.js",`),
		Passing: example.Installable(),
	})
)
