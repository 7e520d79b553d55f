package diag

const (
	buildUI         = "build ui --trust first-party"
	checkFirstParty = "check --trust first-party"

	uiModule  = `"app": {"module": {"entry": "dist/app/host.js"}}`
	uiInstall = "export function installDemoHostComponents() {}"
)

// uiSource is a package whose app/host.tsx has more code before its install function.
func uiSource(code string) Example {
	return manifest(uiModule).and(file("app/host.tsx", code+"\n"+uiInstall))
}

// uiBuilt is a package with a built module.
func uiBuilt(record string) Example {
	return manifest(uiModule).and(file("dist/app/host.js", uiInstall)).and(file("dist/app/shared-imports.json", record))
}

func uiWithReact(specifier string) Example {
	return uiSource(`export { useState } from "` + specifier + `";`).
		and(file("node_modules/react/package.json", `{"name": "react", "version": "19.0.0"}`)).
		and(file("node_modules/react/index.js", "exports.useState = () => {};"))
}

// Rules of a first-party package's browser module. Where the host has a word for a refusal, the id keeps it.
var (
	UINoSource = define(Rule{
		ID: "ui/no-source", Validate: Error, Check: Error, Command: buildUI,
		Summary:     "There is no app/host.tsx or app/host.ts",
		Explanation: "`build ui` bundles that file. A package whose surfaces are all iframes needs no UI build.",
		Failing:     manifest(uiModule),
		Passing:     uiSource(""),
	})
	UIModuleMismatch = define(Rule{
		ID: "ui/module-mismatch", Validate: Error, Check: Error, Command: buildUI,
		Summary: "app.module and the built module disagree",
		Explanation: "The host loads only what app.module names. Its \"entry\" must be dist/app/host.js, and its \"css\" must be " +
			"dist/app/host.css exactly when the module imports a stylesheet.",
		Failing: uiSource(`import "./look.css";`).and(file("app/look.css", "p { color: teal }")),
		Passing: uiSource(""),
	})
	UIBundledSharedModule = define(Rule{
		ID: "ui/bundled-shared-module", Validate: Error, Check: Error, Command: buildUI,
		Summary: "The bundle holds a copy of a module that the host shares (BUNDLED_SHARED_MODULE)",
		Explanation: "An import of a shared id reads the host's one instance. A deep path, a relative path, a link or an alias " +
			"bundles a second one, and a second React breaks every hook and context.",
		Failing: uiWithReact("../node_modules/react/index.js"),
		Passing: uiWithReact("react"),
	})
	UIFileTooLarge = define(Rule{
		ID: "ui/file-too-large", Validate: Error, Check: Error, Command: buildUI,
		Summary:     "A file of the module is larger than 8 MiB",
		Explanation: "The host does not serve it. Images and fonts count, as data URLs, towards the file that imports them.",
		Failing:     uiSource(`export const table = "`+FillerMark+`";`).filled("x", 9<<20),
		Passing:     uiSource(`export const table = "x";`),
	})
	UINoInstallExport = define(Rule{
		ID: "ui/no-install-export", Validate: Error, Check: Error, Command: buildUI,
		Summary:     "The module exports no install<Name>HostComponents function",
		Explanation: "The host attaches a module by calling each export of that name with { registry, port }, and refuses a module that has none.",
		Failing:     uiSource("").replacing("installDemoHostComponents", "install"),
		Passing:     uiSource(""),
	})
	UINotBuilt = define(Rule{
		ID: "ui/not-built", Validate: Note, Check: Note, Command: checkFirstParty,
		Summary:     "The browser module is not built",
		Explanation: "The host shows none of the package's direct surfaces until it is. This is only a note, because a fresh checkout has no dist/.",
		Failing:     uiSource(""),
		Passing:     uiBuilt(`{"version": 1, "imports": []}`),
	})
	UIFileMissing = define(Rule{
		ID: "ui/file-missing", Validate: Error, Check: Error, Command: checkFirstParty,
		Summary:     "The built module lacks its entry, its stylesheet or its record",
		Explanation: "The host refuses it as entry-missing, css-missing or not-built. The manifest changed after the build, or a build was killed.",
		Failing:     manifest(uiModule).and(file("dist/app/host.js", uiInstall)),
		Passing:     uiBuilt(`{"version": 1, "imports": []}`),
	})
	UIRecordUnreadable = define(Rule{
		ID: "ui/shared-imports-unreadable", Validate: Error, Check: Error, Command: checkFirstParty,
		Summary:     "dist/app/shared-imports.json is not a build record",
		Explanation: "The record tells the host which shared modules to have ready. The build writes it; it is not for editing.",
		Failing:     uiBuilt(`{"version": 1, "imports": "react"}`),
		Passing:     uiBuilt(`{"version": 1, "reactMajor": 19, "imports": ["react"]}`),
	})
	UIHostAPIVersion = define(Rule{
		ID: "ui/host-api-version", Validate: Error, Check: Error, Command: checkFirstParty,
		Summary:     "The module is built for another version of the host's API",
		Explanation: "The host attaches a module only if the record's \"version\" equals its own, which is 1.",
		Failing:     uiBuilt(`{"version": 2, "imports": []}`),
		Passing:     uiBuilt(`{"version": 1, "imports": []}`),
	})
	UIReactMajor = define(Rule{
		ID: "ui/react-major", Validate: Warning, Check: Error, Command: checkFirstParty,
		Summary: "The module is built for another major version of React",
		Explanation: "The module runs on the host's React 19, and the host refuses one that reads React and records another major, or none. " +
			"The build takes it from the installed React, else from the range in package.json.",
		Failing: uiBuilt(`{"version": 1, "reactMajor": 18, "imports": ["react"]}`),
		Passing: uiBuilt(`{"version": 1, "reactMajor": 19, "imports": ["react"]}`),
	})
)
