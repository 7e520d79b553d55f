package routes

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
)

// reportUnseenFeature looks, in a route that has no gate, for what was meant to be one.
func reportUnseenFeature(trace *tracer, m *module, exports map[string][]export, findings *diag.List) {
	const hint = "the gate is `export const feature = '…'`"
	report := func(name string, at diag.Place, problem string) {
		findings.Add(RuleRouteFeatureIgnored.At(at, "%s %s, so anyone may call this route", diag.Quote(name), problem).WithHint(hint))
	}
	for name, candidates := range exports {
		from := candidates[0]
		if resemblesGate(name) && trace.mayNameFeature(from.in, from.reference) {
			report(name, from.in.place(from.at), "is not a name that the host reads")
		} else if key := gateKey(from.in.locals[from.name].Value); key != nil && from.from == "" {
			report(jsast.Unquote(key), from.in.place(key), "is a member of "+diag.Quote(name)+" and not an export")
		}
	}
	for name, local := range m.locals {
		// A constant that the code reads may be for anything, unless it has the very name.
		isMeant := name == "feature" || resemblesGate(name) && local.Name.Uses == 1 && !strings.EqualFold(name, "features")
		if isMeant && exports[name] == nil && trace.mayNameFeature(m, reference{name: name}) {
			report(name, m.place(local.Name.Data), "is not exported")
		}
	}
	if imported, ok := m.imports["feature"]; ok && trace.mayNameFeature(m, imported) {
		report("feature", m.place(imported.at), "is imported and not exported")
	}
	for _, statement := range m.script.Tree.List {
		if owner, key := assignedMember(statement); exports[owner] != nil && resemblesGate(string(key)) {
			report(string(key), m.place(key), "is a member of "+diag.Quote(owner)+" and not an export")
		}
	}
	if place, ok := ambientFeature(m.source); ok {
		findings.Add(ruleRouteNotStatic.At(place, "feature is declared without a value").WithHint(hint))
	}
}

func resemblesGate(name string) bool {
	return !strings.EqualFold(name, "featured") && diag.Resembles(name, "feature", "features", "featureId", "requiredFeatures", "requireFeature", "accessFeature") || strings.EqualFold(name, "requires")
}

// mayNameFeature reports whether a name's value could be a gate. A library's `feature` function, or a list of GeoJSON features, cannot.
func (t *tracer) mayNameFeature(m *module, ref reference) bool {
	if imported, ok := m.imports[ref.name]; ok && ref.from == "" {
		ref = imported
	}
	if ref.from == "" {
		return mayBeGate(m.locals[ref.name].Value)
	}
	target := t.load(m, ref.from)
	if t.steps++; target == nil || t.steps > maxSteps {
		return strings.HasPrefix(ref.from, ".")
	}
	exported, ok := target.exports[ref.name]
	return !ok || t.mayNameFeature(target, exported)
}

// mayBeGate reports whether an expression may give a string, a list of them, or an object with a gate in it.
func mayBeGate(value js.IExpr) bool {
	switch value := ungrouped(value).(type) {
	case *js.Var, *js.DotExpr, *js.IndexExpr, *js.TemplateExpr, *js.BinaryExpr, *js.CondExpr:
		return true
	case *js.ArrayExpr:
		return len(value.List) > 0 && mayBeGate(value.List[0].Value)
	case *js.ObjectExpr:
		return gateKey(value) != nil
	default:
		return jsast.IsQuoted(jsast.Literal(value))
	}
}

// gateKey finds the key in `{ feature: … }`, or gives nil. "features" is an everyday word, so it counts only with dotted ids.
func gateKey(value js.IExpr) token {
	object, ok := ungrouped(value).(*js.ObjectExpr)
	if !ok {
		return nil
	}
	for _, property := range object.List {
		key := jsast.Key(property.Name)
		name := jsast.Unquote(key)
		if resemblesGate(name) && mayBeGate(property.Value) && (name != "features" || listsDottedID(property.Value)) {
			return key
		}
	}
	return nil
}

func listsDottedID(value js.IExpr) bool {
	list, ok := value.(*js.ArrayExpr)
	return ok && len(list.List) > 0 && bytes.ContainsRune(jsast.Literal(list.List[0].Value), '.')
}

// assignedMember reads the statement `owner.key = …`.
func assignedMember(statement js.IStmt) (owner string, key token) {
	if expression, ok := statement.(*js.ExprStmt); ok {
		if assignment, ok := expression.Value.(*js.BinaryExpr); ok && assignment.Op == js.EqToken && mayBeGate(assignment.Y) {
			if member, ok := assignment.X.(*js.DotExpr); ok {
				return jsast.Name(member.X), jsast.Literal(member.Y)
			}
		}
	}
	return "", nil
}

// ambientFeature finds `export declare const feature`, of which nothing is left once the types are stripped.
func ambientFeature(source *diag.Source) (diag.Place, bool) {
	var last [3]string
	for next := range jsast.Tokens([]byte(source.Text)) {
		if next.Is("feature") && last[0] == "export" && last[1] == "declare" && slices.Contains([]string{"const", "let", "var"}, last[2]) {
			return source.Span(next.Start, next.End()), true
		}
		last = [3]string{last[1], last[2], string(next.Text)}
	}
	return diag.Place{}, false
}

var RuleRouteFeatureIgnored = diag.Define(diag.Rule{
	ID: "route/feature-ignored", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error, OpensGate: true, Command: "build",
	Summary:     "What looks like a route's feature is not one",
	Explanation: "Only an export named feature gates a route. Without it, every caller reaches the handler.",
	Failing:     example.RouteSource(example.ItemsPattern + "const feature = 'demo.read';\n"),
	Passing:     example.RouteSource(example.ItemsPattern + "export const feature = 'demo.read';\n"),
})
