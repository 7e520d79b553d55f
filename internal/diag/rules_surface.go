package diag

const (
	widgetJSON = `{"kind": "widget", "id": "board", "type": "board", "icon": "Bot",
   "component": {"renderer": "iframe", "url": "app/surfaces/widget/board/index.html"}}`
	dockJSON = `{"kind": "dock", "id": "board", "label": "Board", "action": {"type": "open-widget", "widget": "board"}}`
)

// withBoard is a package with a widget, and then more surfaces.
func withBoard(more string) Example {
	if more != "" {
		more = ",\n  " + more
	}
	return file("app/surfaces/widget/board/index.html", "<p>Board</p>").and(manifest("\"app\": {\"surfaces\": [\n  " + widgetJSON + more + "\n]}"))
}

// Rules of widgets, cards, dock entries and icons.
var (
	SurfaceShape = define(Rule{
		ID: "surface/shape", Validate: Error, Check: Error,
		Summary:     "A surface has an unknown kind, or a field of the wrong type",
		Explanation: "Each entry of app.surfaces is a widget, a card or a dock entry.",
		Failing:     withBoard("").replacing(`"widget"`, `"panel"`),
		Passing:     withBoard(""),
	})
	SurfaceIncomplete = define(Rule{
		ID: "surface/incomplete", Validate: Warning, Check: Error,
		Summary:     "A surface lacks what the workspace needs to show it",
		Explanation: "A widget has an id, a type and a component; a card an id, a type and a render; a dock entry an id, a label and an action.",
		Failing:     withBoard(`{"kind": "dock", "id": "board", "label": "Board"}`),
		Passing:     withBoard(dockJSON),
	})
	SurfaceTrust = define(Rule{
		ID: "surface/trust", Validate: Error, Check: Error,
		Summary:     "A surface's renderer is not allowed at this tier",
		Explanation: "The direct renderer is for first-party packages. An iframe with an absolute url needs the trusted tier.",
		Failing:     withBoard("").replacing("app/surfaces/widget/board/index.html", "https://example.com/board"),
		Passing:     withBoard(""),
	})
	SurfaceLayout = define(Rule{
		ID: "surface/layout", Validate: Warning, Check: Error,
		Summary:     "A surface's file lies where the host serves none",
		Explanation: "A widget's page lies under app/surfaces/widget/TYPE/, a card's under app/surfaces/card/ID/, and a dock image under app/shared/.",
		Failing:     withBoard("").replacing("app/surfaces/widget/board/index.html", "board.html"),
		Passing:     withBoard(""),
	})
	SurfaceNotHTML = define(Rule{
		ID: "surface/not-html", Validate: Warning, Check: Warning,
		Summary:     "An iframe's entry is not an HTML page",
		Explanation: "The frame shows the bare file, and it cannot be the entry of a bundle.",
		Failing:     withBoard("").replacing("index.html", "main.js"),
		Passing:     withBoard(""),
	})
	SurfaceAssetMode = define(Rule{
		ID: "surface/asset-mode", Validate: Warning, Check: Warning,
		Summary:     "assetMode has no effect",
		Explanation: "Unless it is exactly \"bundle\", on an iframe with a relative HTML entry, the host serves only the entry, without a word.",
		Failing:     withBoard("").replacing(`"iframe"`, `"iframe", "assetMode": "bundled"`),
		Passing:     withBoard("").replacing(`"iframe"`, `"iframe", "assetMode": "bundle"`),
	})
	SurfaceDuplicate = define(Rule{
		ID: "surface/duplicate", Validate: Warning, Check: Error,
		Summary:     "Two surfaces have one identity",
		Explanation: "A widget is known by its type, and a card or a dock entry by its id. The last one wins.",
		Failing:     withBoard(widgetJSON),
		Passing:     withBoard(""),
	})
	SurfaceForeignWidget = define(Rule{
		ID: "surface/foreign-widget", Validate: Warning, Check: Warning,
		Summary:     "A dock entry opens a widget that the package does not have",
		Explanation: "The entry stays visible, and opens nothing unless another package declares that type.",
		Failing:     withBoard(dockJSON).replacing(`"widget": "board"`, `"widget": "boards"`),
		Passing:     withBoard(dockJSON),
	})
	SurfaceLegacy = define(Rule{
		ID: "surface/legacy-ui", Validate: Warning, Check: Warning,
		Summary:     "The manifest has the legacy ui array",
		Explanation: "The host reads only app.surfaces.",
		Failing:     withBoard("").replacing(`"app": {"surfaces": [`, `"ui": [`).replacing("]}", "]"),
		Passing:     withBoard(""),
	})
	IconUnknown = define(Rule{
		ID: "icon/unknown", Validate: Warning, Check: Error,
		Summary:     "An icon is not in the host's library",
		Explanation: "The host shows a fallback. Write a lucide name, as ChartLine or chart-line. `neuralis check --fix` mends its case and separators.",
		Failing:     withBoard("").replacing(`"Bot"`, `"chart_line"`),
		Passing:     withBoard("").replacing(`"Bot"`, `"ChartLine"`),
	})
	IconUnconfirmed = define(Rule{
		ID: "icon/unconfirmed", Validate: Off, Check: Note,
		Summary:     "An icon is lucide's, and may not be in the host's library",
		Explanation: "The library has some 270 of lucide's icons, and only a few are public. `neuralis check --icons FILE` takes the whole list.",
		Failing:     withBoard("").replacing(`"Bot"`, `"Anchor"`),
		Passing:     withBoard(""),
	})
)
