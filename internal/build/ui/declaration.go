package ui

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
)

// sourceNames are where the module's source may be, the preferred one first.
var sourceNames = []string{"app/host.tsx", "app/host.ts"}

// Source gives the path of the module's source in a package, or "" if it has none.
func Source(pkg *kernel.Package) string {
	for _, name := range sourceNames {
		if info, err := pkg.Files.Stat(pkg.Abs(name)); err == nil && info.Mode().IsRegular() {
			return name
		}
	}
	return ""
}

// checkDeclaration gives what stands in the way before anything is bundled, beyond the loader's findings.
func checkDeclaration(pkg *kernel.Package) (findings diag.List) {
	module, known := pkg.Definition.Get("app", "module"), loaderFindings(pkg)
	if pkg.Definition == nil && known.HasErrors() {
		return nil // the manifest is unreadable, not silent
	}
	if Source(pkg) == "" {
		findings.Add(ruleUINoSource.At(modulePlace(pkg), "the package has no %s to build", diag.OneOf(sourceNames)).
			WithHint("create app/host.tsx, and export an install<Name>HostComponents({ registry, port }) function from it"))
	}
	if module == nil {
		findings.Add(ruleUIModuleMismatch.At(modulePlace(pkg), "the manifest declares no app.module, so the host would never load the module").
			WithHint(`under "neuralis", add "app": {"module": {"entry": %q}}`, EntryPath))
	} else if entry := module.Get("entry"); entry != nil && entry.Str() != EntryPath && !hasErrorAt(known, entry.Place) {
		findings.Add(ruleUIModuleMismatch.At(entry.Place, "app.module.entry is %s, and the build writes %q", entry.Describe(), EntryPath).
			WithHint("write %q", EntryPath))
	}
	return findings
}

// loaderFindings gives the loader's findings, with its warnings about app.module as errors:
// the host would load the rest of the package, and drop the very thing that is being built.
func loaderFindings(pkg *kernel.Package) diag.List {
	findings := slices.Clone(pkg.Findings)
	module := pkg.Definition.Get("app", "module")
	for i, finding := range findings {
		at := finding.Place
		inModule := module != nil && at.Source == module.Place.Source && module.KeyPlace.Start <= at.Start && at.End <= module.Place.End
		if finding.Severity == diag.Warning && inModule {
			findings[i].Severity = diag.Error
		}
	}
	return findings
}

func hasErrorAt(findings diag.List, place diag.Place) bool {
	return slices.ContainsFunc(findings, func(finding diag.Finding) bool { return finding.Place == place && finding.Severity == diag.Error })
}

// checkStylesheet holds app.module.css to what the bundle has.
func checkStylesheet(module *kernel.AppModule, built bool) diag.List {
	css := module.Value.Get("css")
	switch {
	case built && module.CSS == "":
		return diag.List{ruleUIModuleMismatch.At(module.Value.KeyPlace, `the module imports a stylesheet, and app.module has no "css", so the host would not link it`).
			WithHint(`add "css": %q`, CSSPath)}
	case !built && module.CSS != "":
		return diag.List{ruleUIModuleMismatch.At(css.Place, "app.module.css is %s, and the module imports no stylesheet", css.Describe()).
			WithHint(`remove "css", or import a .css file from the module's source`)}
	case built && module.CSS != CSSPath:
		return diag.List{ruleUIModuleMismatch.At(css.Place, "app.module.css is %s, and the build writes %q", css.Describe(), CSSPath).
			WithHint("write %q", CSSPath)}
	default:
		return nil
	}
}

// modulePlace is app.module, or the nearest thing to it that the manifest has.
func modulePlace(pkg *kernel.Package) diag.Place {
	switch app := pkg.Definition.Get("app"); {
	case pkg.AppModule != nil:
		return pkg.AppModule.Value.KeyPlace
	case app != nil:
		return app.KeyPlace
	case pkg.Definition != nil:
		return pkg.Definition.Opening()
	default:
		return diag.InFile(pkg.Abs(kernel.NPMManifest))
	}
}

var (
	ruleUINoSource = diag.Define(diag.Rule{
		ID: "ui/no-source", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.BuildUI,
		Summary:     "There is no app/host.tsx or app/host.ts",
		Explanation: "`build ui` bundles that file. A package whose surfaces are all iframes needs no UI build.",
		Failing:     example.Manifest(example.UIModule),
		Passing:     example.UISource(""),
	})
	ruleUIModuleMismatch = diag.Define(diag.Rule{
		ID: "ui/module-mismatch", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.BuildUI,
		Summary: "app.module and the built module disagree",
		Explanation: "The host loads only what app.module names. Its \"entry\" must be dist/app/host.js, and its \"css\" must be " +
			"dist/app/host.css exactly when the module imports a stylesheet.",
		Failing: example.UISource(`import "./look.css";`).And(example.File("app/look.css", "p { color: teal }")),
		Passing: example.UISource(""),
	})
)
