package kernel

import (
	"path"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const (
	maxDockID    = 128
	sharedFolder = "app/shared/"
)

func (r *reader) readSurface(value *document.Value) {
	must, should := r.under(ruleSurfaceShape), r.under(ruleSurfaceIncomplete)
	kind := must.Need(value, "kind", `"widget", "card" or "dock"`)
	if !must.OneOf(kind, Widget, Card, Dock) {
		return
	}
	surface := &Surface{Kind: kind.Text, ID: value.Get("id").Str(), Type: value.Get("type").Str(), Value: value}
	r.pkg.Surfaces = append(r.pkg.Surfaces, surface)
	must.Text(should.Need(value, "id", `"board"`))
	must.Is(value.Get("title"), document.String)
	r.useIcon(must, value.Get("icon"))
	r.readRequires(value, "surface")
	r.checkStrayGates(value, gateHint, "requires")
	for _, key := range []string{"component", "render", "action", "open", "match"} {
		r.checkStrayGates(value.Get(key), gateHint)
	}
	if surface.Kind == Dock {
		r.checkDock(value)
		return
	}
	must.Text(should.Need(value, "type", `"board"`))
	if surface.Kind == Widget {
		must.Is(value.Get("defaultOpen"), document.Bool)
		must.Is(must.Object(value.Get("open")).Get("singleton"), document.Bool)
		chrome := must.Object(value.Get("chrome"))
		must.Fields(chrome, document.Bool, "transparent", "userTransparency")
		r.under(ruleManifestDoubtful).OneOf(chrome.Get("mode"), "toolbar", "frameless", "floating")
		r.readView(surface, "component", value.Get("type"))
		return
	}
	must.Items(must.Object(value.Get("match")).Get("tools"), document.String)
	r.readView(surface, "render", value.Get("id"))
	switch bridge := must.Object(value.Get("bridge")).Get("enabled"); {
	case !must.Is(bridge, document.Bool) || !bridge.IsTrue():
	case r.pkg.Trust == Untrusted:
		r.under(ruleManifestDoubtful).Fault(bridge.Place, "remove it, or have an admin trust the package", "an untrusted package's card gets no bridge")
	case surface.Renderer == "direct" || surface.Renderer == "iframe" && !strings.HasPrefix(strings.ToLower(surface.URL), "https://"):
		r.under(ruleSurfaceNoBridge).Fault(bridge.Place, `remove "bridge", or frame a page at an https:// url`,
			"the card gets no bridge: that is only for an iframe with a remote https url")
	}
}

// readView reads how a widget or a card is drawn. Identity names its folder of assets.
func (r *reader) readView(surface *Surface, key string, identity *document.Value) {
	must, should := r.under(ruleSurfaceShape), r.under(ruleSurfaceIncomplete)
	view := must.Object(should.Need(surface.Value, key, `{"renderer": "iframe", "url": "..."}`))
	must.Fields(view, document.String, "renderer", "url", "import", "assetMode")
	renderer := should.Need(view, "renderer", `"iframe"`)
	surface.View, surface.Renderer, surface.URL, surface.Import = view, renderer.Str(), view.Get("url").Str(), view.Get("import").Str()
	switch {
	case !renderer.Is(document.String) || !should.OneOf(renderer, "iframe", "direct", "mcp"):
	case surface.Renderer == "iframe":
		if url := should.Need(view, "url", `"app/surfaces/`+surface.Kind+`/NAME/index.html"`); url.Is(document.String) {
			r.readEntry(surface, url, identity)
		}
	case surface.Renderer == "mcp" && surface.Kind == Widget:
		r.under(ruleManifestDoubtful).Fault(renderer.Place, `use "iframe"`, `a widget with the "mcp" renderer shows a placeholder`)
	case surface.Renderer == "mcp":
	case r.pkg.Trust < FirstParty:
		r.under(ruleSurfaceTrust).Fault(renderer.Place, `use "iframe", with a page under app/surfaces/`, `the "direct" renderer is for first-party packages only`)
	case r.pkg.AppModule == nil:
		should.Fault(renderer.Place, `add "module": {"entry": "dist/app/host.js"} to "app"`, `the "direct" renderer has no app.module to take its component from`)
	default:
		should.Need(view, "import", diag.Quote(r.pkg.ID+"/app/Board"))
	}
	r.readAssetMode(surface)
}

func isAbsoluteURL(url string) bool {
	url = strings.ToLower(url)
	return strings.HasPrefix(url, "/") || strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

func isHTML(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == ".html" || extension == ".htm"
}

func (r *reader) readEntry(surface *Surface, url, identity *document.Value) {
	layout, root := r.under(ruleSurfaceLayout), "app/surfaces/"+surface.Kind+"/"+identity.Str()
	entry, _, _ := strings.Cut(strings.TrimPrefix(url.Text, "./"), "#")
	entry, _, _ = strings.Cut(entry, "?")
	switch {
	case isAbsoluteURL(url.Text):
		if r.pkg.Trust == Untrusted {
			r.under(ruleSurfaceTrust).Fault(url.Place, "ship the page, as "+diag.Quote(root+"/index.html"), "an untrusted package cannot frame the absolute url %s", url.Describe())
		}
	case identity.Str() == "":
	case !isPlainPath(identity.Text) || strings.Contains(identity.Text, "/"):
		layout.Fault(identity.Place, `use letters, digits, ".", "_" and "-"`, "the %s %s cannot name a folder of assets, so the page is never served", identity.Key, identity.Describe())
	case !strings.HasPrefix(entry, root+"/") || !isPlainPath(entry):
		layout.Fault(url.Place, "move the page to "+diag.Quote(root+"/index.html"), "%s is never served: a %s's page lies in the folder of its %q", url.Describe(), surface.Kind, identity.Key)
	default:
		surface.Entry, surface.Root = entry, root
		if !isHTML(entry) {
			r.under(ruleSurfaceNotHTML).Fault(url.Place, "name a page that ends in .html", "the entry %s is not an HTML page", url.Describe())
		}
	}
}

func (r *reader) readAssetMode(surface *Surface) {
	should, mode := r.under(ruleSurfaceAssetMode), surface.View.Get("assetMode")
	if !mode.Is(document.String) || !should.OneOf(mode, "self-contained", "bundle") || mode.Text != "bundle" {
		return
	}
	surface.Bundle = isHTML(surface.Entry)
	if surface.Renderer != "iframe" || isAbsoluteURL(surface.URL) {
		should.Fault(mode.Place, "remove it", `"bundle" counts only for an iframe with a relative url`)
	}
}

func (r *reader) checkDock(dock *document.Value) {
	must, should, doubt := r.under(ruleSurfaceShape), r.under(ruleSurfaceIncomplete), r.under(ruleManifestDoubtful)
	must.Text(should.Need(dock, "label", `"Board"`))
	must.Fields(dock, document.String, "image", "color")
	must.Is(dock.Get("position"), document.Number)
	doubt.OneOf(dock.Get("section"), "top", "bottom")
	doubt.OneOf(dock.Get("dock"), "primary", "secondary")

	action := must.Object(should.Need(dock, "action", `{"type": "open-widget", "widget": "board"}`))
	must.Fields(action, document.String, "widget", "title", "id")
	switch kind := should.Need(action, "type", `"open-widget"`); {
	case !should.OneOf(kind, "open-widget", "action"):
	case kind.Text == "open-widget":
		should.Need(action, "widget", "the widget's type")
	default:
		if id := should.Need(action, "id", `"workspace.agent-create"`); id.Is(document.String) {
			doubt.OneOf(id, "workspace.agent-create")
		}
	}

	image := dock.Get("image")
	if !image.Is(document.String) {
		return
	}
	if file := strings.TrimPrefix(image.Text, "./"); !strings.HasPrefix(file, sharedFolder) || !isPlainPath(file) || strings.EqualFold(path.Ext(file), ".svg") {
		r.under(ruleSurfaceLayout).Fault(image.Place, "name a PNG, JPEG or WebP file under "+sharedFolder, "the dock image %s is never served", image.Describe())
	}
	if id := dock.Get("id"); len(id.Str()) > maxDockID {
		r.under(ruleSurfaceLayout).Fault(id.Place, "shorten it", "no image is served for a dock id of more than %d characters", maxDockID)
	}
}

func (r *reader) checkSurfacesTogether() {
	byKind := map[string][]*document.Value{}
	for _, surface := range r.pkg.Surfaces {
		byKind[surface.Kind] = append(byKind[surface.Kind], surface.Value)
	}
	widgetTypes, duplicates := document.Each(byKind[Widget], "type"), r.under(ruleSurfaceDuplicate)
	duplicates.Distinct(widgetTypes, "widget type")
	duplicates.Distinct(document.Each(byKind[Card], "id"), "card id")
	duplicates.Distinct(document.Each(byKind[Dock], "id"), "dock id")

	declared := mapped(widgetTypes, (*document.Value).Str)
	for _, target := range document.Each(document.Each(byKind[Dock], "action"), "widget") {
		if target.Is(document.String) && !slices.Contains(declared, target.Text) {
			r.findings.Add(RuleSurfaceForeignWidget.At(target.Place, "this package has no widget of the type %s", target.Describe()).
				WithHint(`name a widget's "type", unless another package declares this one`).Suggest(target.Text, r.speller.Nearest(target.Text, slices.Values(declared))...))
		}
	}
}

// What the host's asset route serves. Past a cap, it answers 404.
const (
	MaxAssetSize = 2 << 20
	MaxPageSize  = 8 << 20
	MaxPageFiles = 64
	MaxDockImage = 256 << 10
)

// SubresourceTypes are the extensions that a bundle's page can load. HTML is served only as the entry.
var SubresourceTypes = []string{"css", "js", "mjs", "map", "json", "png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "woff", "woff2", "ttf", "otf", "txt"}

// IsSubresource reports whether a file has one of SubresourceTypes, in any case.
func IsSubresource(file string) bool {
	return slices.Contains(SubresourceTypes, strings.TrimPrefix(strings.ToLower(path.Ext(file)), "."))
}

var (
	ruleSurfaceShape = diag.Define(diag.Rule{
		ID: "surface/shape", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A surface has an unknown kind, or a field of the wrong type",
		Explanation: "Each entry of app.surfaces is a widget, a card or a dock entry.",
		Failing:     example.WithBoard("").Replacing(`"widget"`, `"panel"`),
		Passing:     example.WithBoard(""),
	})
	ruleSurfaceIncomplete = diag.Define(diag.Rule{
		ID: "surface/incomplete", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Error,
		Summary:     "A surface lacks what the workspace needs to show it",
		Explanation: "A widget has an id, a type and a component; a card an id, a type and a render; a dock entry an id, a label and an action.",
		Failing:     example.WithBoard(`{"kind": "dock", "id": "board", "label": "Board"}`),
		Passing:     example.WithBoard(example.DockJSON),
	})
	ruleSurfaceTrust = diag.Define(diag.Rule{
		ID: "surface/trust", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A surface's renderer is not allowed at this tier",
		Explanation: "The direct renderer is for first-party packages. An iframe with an absolute url needs the trusted tier.",
		Failing:     example.WithBoard("").Replacing("app/surfaces/widget/board/index.html", "https://example.com/board"),
		Passing:     example.WithBoard(""),
	})
	ruleSurfaceLayout = diag.Define(diag.Rule{
		ID: "surface/layout", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Error,
		Summary:     "A surface's file lies where the host serves none",
		Explanation: "A widget's page lies under app/surfaces/widget/TYPE/, a card's under app/surfaces/card/ID/, and a dock image under app/shared/.",
		Failing:     example.WithBoard("").Replacing("app/surfaces/widget/board/index.html", "board.html"),
		Passing:     example.WithBoard(""),
	})
	ruleSurfaceNotHTML = diag.Define(diag.Rule{
		ID: "surface/not-html", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "An iframe's entry is not an HTML page",
		Explanation: "The frame shows the bare file, and it cannot be the entry of a bundle.",
		Failing:     example.WithBoard("").Replacing("index.html", "main.js"),
		Passing:     example.WithBoard(""),
	})
	ruleSurfaceAssetMode = diag.Define(diag.Rule{
		ID: "surface/asset-mode", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "assetMode has no effect",
		Explanation: "Unless it is exactly \"bundle\", on an iframe with a relative HTML entry, the host serves only the entry, without a word.",
		Failing:     example.WithBoard("").Replacing(`"iframe"`, `"iframe", "assetMode": "bundled"`),
		Passing:     example.WithBoard("").Replacing(`"iframe"`, `"iframe", "assetMode": "bundle"`),
	})
	ruleSurfaceDuplicate = diag.Define(diag.Rule{
		ID: "surface/duplicate", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Error,
		Summary:     "Two surfaces have one identity",
		Explanation: "A widget is known by its type, and a card or a dock entry by its id. The last one wins.",
		Failing:     example.WithBoard(example.WidgetJSON),
		Passing:     example.WithBoard(""),
	})
	RuleSurfaceForeignWidget = diag.Define(diag.Rule{
		ID: "surface/foreign-widget", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A dock entry opens a widget that the package does not have",
		Explanation: "The entry stays visible, and opens nothing unless another package declares that type.",
		Failing:     example.WithBoard(example.DockJSON).Replacing(`"widget": "board"`, `"widget": "boards"`),
		Passing:     example.WithBoard(example.DockJSON),
	})
	ruleSurfaceNoBridge = diag.Define(diag.Rule{
		ID: "surface/no-bridge", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A card asks for a bridge that it never gets",
		Explanation: "The bridge is for a trusted iframe card at a remote https url. A page from the package gets only the card's data.",
		Command:     "validate --trust trusted",
		Failing:     example.ResultCard(`"bridge": {"enabled": true},`, example.CardPage),
		Passing:     example.ResultCard("", example.CardPage),
	})
)
