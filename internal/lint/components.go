package lint

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/build/ui"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// A browserModule is a first-party package's bundled UI, with the author's files that went into it.
type browserModule struct {
	*subject
	built *ui.Analysis
	own   map[string]*diag.Source // scripts, by path from the package
}

// ComponentRules are those of checkComponents. `build ui` and its verdict on dist/ report the other ui/ rules.
var ComponentRules = []*diag.Rule{ruleUINotRegistered, ruleUIWrongSlug, ruleUINoProject, ruleUIUnscannedClass}

// checkComponents compares what the browser module does with what the host expects of it.
func (s *subject) checkComponents(module *ui.Analysis) {
	m, root := browserModule{s, module, map[string]*diag.Source{}}, vfs.RealPath(s.Dir)
	for _, file := range module.Sources {
		name := bundler.RelativeName(root, file)
		if bundler.IsDependency(name) || !jsast.IsScript(name) {
			continue
		}
		if !bundler.IsOutside(name) {
			file = s.Abs(name)
		}
		if source := document.Read(s.Files, file, new(diag.List)); source != nil {
			m.own[name] = source
		}
	}
	m.checkRegistrations()
	m.checkRouteCalls()
	m.checkClasses()
}

func (m browserModule) checkRegistrations() {
	found := registrations{values: map[string][]js.IExpr{}, constants: map[*js.Var]js.IExpr{}}
	// Another package's shared module may be handed the registry.
	complete := !slices.ContainsFunc(m.built.Record.Imports, func(id string) bool { return !ui.IsHostID(id) })
	for _, name := range slices.Sorted(maps.Keys(m.built.Files)) {
		if code := m.built.Files[name]; path.Ext(name) == ".js" && bytes.Contains(code, []byte("componentImport")) {
			if script, err := jsast.Parse(code); err == nil {
				jsast.Walk(script.Tree, found.visit)
			} else {
				complete = false
			}
		}
	}
	slugs, _ := found.strings("packageSlug")
	for _, slug := range slugs {
		if slug != m.ID {
			m.findings.Add(ruleUIWrongSlug.At(m.placeOfSlug(slug), "a component is registered with the packageSlug %s, and the host throws unless that is the package's id", diag.Quote(slug)).
				WithHint("write %s", diag.Quote(m.ID)))
		}
	}
	imports, allKnown := found.strings("componentImport")
	for _, surface := range m.Surfaces {
		if complete && allKnown && surface.Renderer == "direct" && surface.Import != "" && !slices.Contains(imports, surface.Import) {
			m.findings.Add(ruleUINotRegistered.At(surface.View.Get("import").Place, "the module never registers %s, so the %s shows a placeholder", diag.Quote(surface.Import), surface.Kind).
				WithHint("%spass exactly that as componentImport to registry.register", m.registeredAs(surface.Import, imports)))
		}
	}
}

func (m browserModule) registeredAs(wanted string, imports []string) string {
	if nearest := m.speller.Nearest(wanted, slices.Values(imports)); nearest != nil {
		return "it registers " + diag.Quote(nearest[0]) + "; "
	}
	return ""
}

func (m browserModule) placeOfSlug(slug string) diag.Place {
	literal := "([\"'`]" + regexp.QuoteMeta(slug) + "[\"'`])"
	for _, pattern := range []string{`packageSlug\W+?` + literal, literal} {
		if place, found := m.find(regexp.MustCompile(pattern)); found {
			return place
		}
	}
	return m.AppModule.Value.KeyPlace
}

// find returns the first match of a pattern's group in the author's files.
func (m browserModule) find(pattern *regexp.Regexp) (diag.Place, bool) {
	for _, name := range slices.Sorted(maps.Keys(m.own)) {
		if match := pattern.FindStringSubmatchIndex(m.own[name].Text); match != nil {
			return m.own[name].Span(match[2], match[3]), true
		}
	}
	return diag.Place{}, false
}

var (
	routeFetch   = lazyRegexp("\\bfetch\\(\\s*[\"'`](/api/packages/[^\"'`\\s]*)")
	namesProject = lazyRegexp(`(?i)x-project-id|projectId`)
)

func (m browserModule) checkRouteCalls() {
	if place, found := m.find(routeFetch()); found && !slices.ContainsFunc(slices.Collect(maps.Values(m.built.Files)), namesProject().Match) {
		m.findings.Add(ruleUINoProject.At(place, "the module calls a package's route and never names the project, so the host answers 400").
			WithHint(`send port.getProjectId() in the header "x-project-id"`))
	}
}

// registrations collects the members of the objects that are given to registry.register.
type registrations struct {
	values    map[string][]js.IExpr // by member name
	constants map[*js.Var]js.IExpr  // nil for a variable that is assigned again
}

func (r *registrations) visit(node js.INode, _ []js.INode) bool {
	for _, variable := range jsast.Assigned(node) {
		r.constants[jsast.Binding(variable)] = nil
	}
	switch node := node.(type) {
	case *js.VarDecl:
		for _, declared := range jsast.Declarations(node) {
			if _, known := r.constants[jsast.Binding(declared.Name)]; known {
				declared.Value = nil
			}
			r.constants[jsast.Binding(declared.Name)] = declared.Value
		}
	case *js.ObjectExpr:
		members := map[string]js.IExpr{}
		for _, property := range node.List {
			members[jsast.Unquote(jsast.Key(property.Name))] = property.Value
		}
		// Without a Component, the object may be a query for another package's registration.
		for key, value := range members {
			if key == "componentImport" || key == "packageSlug" && members["Component"] != nil {
				r.values[key] = append(r.values[key], value)
			}
		}
	}
	return true
}

// strings returns the values of a member that are constant, and whether all are.
func (r *registrations) strings(member string) (known []string, all bool) {
	for _, value := range r.values[member] {
		if text, ok := r.evaluate(value, new(int)); ok {
			known = append(known, text)
		}
	}
	return known, len(known) == len(r.values[member])
}

// evaluate folds literals, constants, templates and +. Steps bounds the work, since constants may refer to each other.
func (r *registrations) evaluate(expression js.IExpr, steps *int) (string, bool) {
	const maxSteps = 100
	if *steps++; *steps > maxSteps {
		return "", false
	}
	switch node := expression.(type) {
	case *js.LiteralExpr:
		return jsast.String(node)
	case *js.Var:
		return r.evaluate(r.constants[jsast.Binding(node)], steps)
	case *js.BinaryExpr:
		left, leftKnown := r.evaluate(node.X, steps)
		right, rightKnown := r.evaluate(node.Y, steps)
		return left + right, node.Op == js.AddToken && leftKnown && rightKnown
	case *js.TemplateExpr:
		var text strings.Builder
		for _, part := range node.List {
			value, known := r.evaluate(part.Expr, steps)
			if !known {
				return "", false
			}
			text.WriteString(jsast.Unquote(part.Value) + value)
		}
		text.WriteString(jsast.Unquote(node.Tail))
		return text.String(), node.Tag == nil
	}
	return "", false
}

var (
	ruleUINotRegistered = diag.Define(diag.Rule{
		ID: "ui/not-registered", Basis: diag.HostSource, Check: diag.Warning, Command: example.CheckFirstParty,
		Summary:     "A direct surface's component is never registered",
		Explanation: "The host looks up the surface's \"import\" among the componentImport values that the module registers. A module that computes one is not judged.",
		Failing:     example.DirectBoard("app/Board", "<p>Board</p>").Replacing(`componentImport: "demo/app/Board"`, `componentImport: "demo/Board"`),
		Passing:     example.DirectBoard("app/Board", "<p>Board</p>"),
	})
	ruleUIWrongSlug = diag.Define(diag.Rule{
		ID: "ui/wrong-slug", Basis: diag.HostSource, Check: diag.Warning, Command: example.CheckFirstParty,
		Summary:     "A component is registered under another package's id",
		Explanation: "registry.register throws unless packageSlug is the package's id, which is its npm name, with its scope.",
		Failing:     example.DirectBoard("app/Board", "<p>Board</p>").Replacing(`packageSlug: "demo"`, `packageSlug: "board"`),
		Passing:     example.DirectBoard("app/Board", "<p>Board</p>"),
	})
	ruleUINoProject = diag.Define(diag.Rule{
		ID: "ui/no-project", Basis: diag.HostSource, Check: diag.Warning, Command: example.CheckFirstParty,
		Summary:     "A module calls a route without naming the project",
		Explanation: "A request from the browser names its project in the header x-project-id, or in ?projectId=.",
		Failing:     example.UISource(`export const load = () => fetch("/api/packages/demo/items");`),
		Passing:     example.UISource(`export const load = (id) => fetch("/api/packages/demo/items", { headers: { "x-project-id": id } });`),
	})
)
