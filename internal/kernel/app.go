package kernel

import (
	"path"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const moduleFolder = "dist/app/"

func (r *reader) readApp(definition *document.Value) {
	if legacy := definition.Get("ui"); legacy != nil {
		r.under(ruleSurfaceLegacy).Fault(legacy.KeyPlace, `move its entries to "app": {"surfaces": [...]}`, `the flat "ui" array is no longer read`)
	}
	must := r.under(ruleManifestShape)
	app := must.Object(definition.Get("app"))
	r.readAppModule(app.Get("module"))
	for _, surface := range must.Items(app.Get("surfaces"), document.Object) {
		r.readSurface(surface)
	}
	r.checkSurfacesTogether()
}

func (r *reader) readAppModule(module *document.Value) {
	must, should := r.under(ruleManifestShape), r.under(ruleManifestAppModule)
	if r.pkg.Trust < FirstParty {
		must = should // the host drops the field unread
	}
	if !must.Is(module, document.Object) {
		return
	}
	r.onlyFirstParty(module, "app.module")
	entry, css := must.Need(module, "entry", `"dist/app/host.js"`), module.Get("css")
	r.pkg.AppModule = &AppModule{entry.Str(), css.Str(), module.Get("provides").Strings(), module}
	for _, file := range []*document.Value{entry, css} {
		switch {
		case !must.Is(file, document.String):
		case !strings.HasPrefix(file.Text, moduleFolder) || !isPlainPath(file.Text):
			should.Fault(file.Place, `start it with "dist/app/", and use no empty, "." or ".." segment`, "the host serves no module file at %s", file.Describe())
		case file == css && path.Ext(css.Text) != ".css":
			should.Fault(css.Place, `write "dist/app/host.css"`, "the style sheet %s does not end in .css", css.Describe())
		}
	}
	for _, id := range must.Items(module.Get("provides"), document.String) {
		if subpath, own := strings.CutPrefix(id.Text, r.pkg.ID+"/"); !own || !isPlainPath(subpath) {
			should.Fault(id.Place, "name a subpath of the package's id, such as "+diag.Quote(r.pkg.ID+"/cards"), "the package cannot publish the shared module %s", id.Describe())
		}
	}
}

var (
	ruleManifestAppModule = diag.Define(diag.Rule{
		ID: "manifest/app-module", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Error,
		Summary:     "app.module names what the host will not attach",
		Explanation: "Its files lie under dist/app/, and the modules that it provides are subpaths of the package's id.",
		Command:     "validate --trust first-party",
		Failing:     example.Manifest(`"app": {"module": {"entry": "app/host.js"}}`),
		Passing:     example.Manifest(`"app": {"module": {"entry": "dist/app/host.js"}}`),
	})
	ruleSurfaceLegacy = diag.Define(diag.Rule{
		ID: "surface/legacy-ui", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "The manifest has the legacy ui array",
		Explanation: "The host reads only app.surfaces.",
		Failing:     example.WithBoard("").Replacing(`"app": {"surfaces": [`, `"ui": [`).Replacing("]}", "]"),
		Passing:     example.WithBoard(""),
	})
)
