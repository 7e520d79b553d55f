package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
)

const (
	cardReady = "neuralis:card-ready"
	// A frame that the package's pages run in has no origin, and so none of these.
	noStorage   = "the frame has no origin, so reading %s throws"
	keepInState = "keep the value in a variable, or catch the error"
	noDialogs   = "the frame's sandbox ignores %s"
	drawInPage  = "show it within the page"
	noEval      = "the frame's policy blocks %s"
	writeAsCode = "write it as ordinary code"
)

type frameLimit struct{ message, hint string }

var (
	blockedValues = map[string]frameLimit{
		"localStorage": {noStorage, keepInState}, "sessionStorage": {noStorage, keepInState}, "document.cookie": {noStorage, keepInState},
	}
	blockedCalls = map[string]frameLimit{
		"alert": {noDialogs, drawInPage}, "confirm": {noDialogs, drawInPage}, "prompt": {noDialogs, drawInPage}, "open": {noDialogs, drawInPage},
		"eval": {noEval, writeAsCode}, "Function": {noEval, writeAsCode},
	}
	requestFunctions = []string{"fetch", "EventSource", "WebSocket", "navigator.sendBeacon", "axios", "axios.get", "axios.post"}
	remoteAddress    = lazyRegexp(`(?i)^(https?:|wss?:)?//`)
)

// checkMarkup reports what a page does that its frame does not allow, and returns the URLs that it loads.
func (p *page) checkMarkup(place diag.Place) (references []kernel.Named) {
	for _, element := range htmlElements(place) {
		for name, value := range element.attributes {
			if strings.HasPrefix(name, "on") {
				p.checkScript(value.Place)
			} else if element.name == "form" && name == "action" && strings.Trim(value.Name, "# ") != "" {
				p.findings.Add(ruleFrameBlocked.At(value.Place, "the frame's policy blocks the submission of a form").WithHint("handle the submit event in a script"))
			}
		}
		references = append(references, elementReferences(element.name, element.attributes)...)
		if element.name == "style" {
			references = append(references, cssReferences(element.content)...)
		} else if element.isScript() {
			references = append(references, p.checkScript(element.content)...)
		}
	}
	return references
}

// checkScript is checkMarkup for a script.
func (p *page) checkScript(place diag.Place) []kernel.Named {
	script, err := jsast.Parse(place.Text())
	if err != nil {
		return nil
	}
	f := frameScript{page: p, script: script, place: place, seen: map[string]bool{}}
	// A minified library holds fallbacks that it may never reach.
	isLibrary := strings.Contains(path.Base(place.Path()), ".min.")
	for node, parents := range jsast.All[js.IExpr](script.Tree) {
		f.guarded = isLibrary || slices.ContainsFunc(parents, jsast.Is[*js.TryStmt])
		switch node := node.(type) {
		case *js.CallExpr:
			f.checkCall(node.X, node.Args.List)
		case *js.NewExpr:
			if node.Args != nil {
				f.checkCall(node.X, node.Args.List)
			}
		case *js.Var, *js.DotExpr:
			f.checkGlobal(node, blockedValues)
		}
	}
	return f.imports()
}

// A frameScript is the state of the check of one script.
type frameScript struct {
	*page
	script  *jsast.Script
	place   diag.Place
	guarded bool            // the code expects to fail, as within try
	seen    map[string]bool // each global is reported once
}

func (f frameScript) checkGlobal(expression js.IExpr, blocked map[string]frameLimit) {
	name := globalName(expression)
	limit, isBlocked := blocked[name]
	if !isBlocked || f.guarded || f.seen[name] {
		return
	}
	f.seen[name] = true
	// Another script of the page may declare a function of this name.
	if !strings.Contains(f.place.Source.Text, "function "+name+"(") {
		f.findings.Add(ruleFrameBlocked.At(f.placeOf(lastToken(expression)), limit.message, name).WithHint("%s", limit.hint))
	}
}

func (f frameScript) checkCall(callee js.IExpr, arguments []js.Arg) {
	name := globalName(callee)
	if len(arguments) == 0 {
		return
	}
	first := jsast.LeadingString(arguments[0].Value)
	// Libraries find the global object this way, after they have tried the ways that work.
	if jsast.Unquote(first) != "return this" {
		f.checkGlobal(callee, blockedCalls)
	}
	switch {
	case slices.Contains(requestFunctions, name):
		f.checkRequest(first)
	case string(lastToken(callee)) == "open" && name != "open" && len(arguments) > 1: // XMLHttpRequest
		f.checkRequest(jsast.LeadingString(arguments[1].Value))
	case name == "addEventListener" && jsast.Unquote(first) == "message" && f.surface.Kind == kernel.Widget && !f.guarded:
		f.findings.Add(ruleFrameBlocked.At(f.placeOf(first), "the host sends an iframe widget no messages").
			WithHint(`a card gets a tool's result; a first-party package can use the "direct" renderer`))
	}
}

func (f frameScript) checkRequest(token []byte) {
	const hint = `a card gets a tool's result; a first-party package can call its routes from a "direct" widget`
	switch address := jsast.Unquote(token); {
	case strings.HasPrefix(address, "/api/"):
		f.findings.Add(ruleFrameBlocked.At(f.placeOf(token), "the frame has no session, and cannot read %s or anything else under /api/", diag.Quote(address)).WithHint(hint))
	case remoteAddress().MatchString(address):
		f.findings.Add(ruleFrameBlocked.At(f.placeOf(token), "%s is on another origin, and the frame's policy blocks every one", diag.Quote(address)).WithHint(hint))
	}
}

func (f frameScript) placeOf(token []byte) diag.Place {
	start, found := f.script.Offset(token)
	if !found {
		return f.place
	}
	return f.place.Source.Span(f.place.Start+start, f.place.Start+start+len(token))
}

// globalName returns the dotted name of an undeclared variable or its member, without a leading "window."; otherwise "".
func globalName(expression js.IExpr) string {
	dot, ok := expression.(*js.DotExpr)
	if !ok {
		return jsast.Global(expression)
	}
	switch object := globalName(dot.X); object {
	case "":
		return ""
	case "window", "self", "globalThis":
		return string(lastToken(dot))
	default:
		return object + "." + string(lastToken(dot))
	}
}

// lastToken returns a variable's name, or the member's name in a.b.
func lastToken(expression js.IExpr) []byte {
	if variable, ok := expression.(*js.Var); ok {
		return variable.Data
	}
	_, key := jsast.Member(expression)
	return jsast.Literal(key)
}

var (
	ruleFrameBlocked = diag.Define(diag.Rule{
		ID: "frame/blocked", Basis: diag.HostSource, Check: diag.Warning,
		Summary: "A page does what its frame does not allow",
		Explanation: "A page from the package runs in a sandbox with no origin. It cannot read /api/ or another origin, use storage or cookies, " +
			"open dialogs or windows, evaluate text as code, or submit a form. A widget gets no messages either.",
		Failing: example.BoardWidget("self-contained", `<script>fetch("/api/packages/demo/items");</script>`),
		Passing: example.BoardWidget("bundle", `<script>fetch("items.json");</script>`),
	})
	ruleFrameCardNotReady = diag.Define(diag.Rule{
		ID: "frame/card-not-ready", Basis: diag.HostSource, Check: diag.Note,
		Summary:     "A card's page never asks for its data",
		Explanation: "The host opens the channel neuralis:card-data/v1 only after the page announces neuralis:card-ready. Without that, the card is the same for every result.",
		Failing:     example.ResultCard("", "<p>Done</p>"),
		Passing:     example.ResultCard("", example.CardPage),
	})
)
