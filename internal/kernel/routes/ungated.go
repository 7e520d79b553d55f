package routes

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
)

// reportUnseenFeature looks, in a route that has no gate, for what was meant to be one.
func reportUnseenFeature(m *module, findings *diag.List) {
	const hint = "the gate is `export const feature = '…'`"
	report := func(name string, at token, problem string) {
		findings.Add(RuleRouteFeatureIgnored.At(m.place(at), "%s %s, so anyone may call this route", diag.Quote(name), problem).WithHint(hint))
	}
	for name, ref := range m.exports {
		lower := strings.ToLower(name)
		if strings.HasPrefix(lower, "feat") && len(diag.Nearest(lower, []string{"feature"}, 1)) > 0 ||
			slices.Contains([]string{"requires", "requiredfeature", "requiredfeatures"}, lower) {
			report(name, ref.at, "is not a name that the host reads")
		} else if key := featureKey(m.locals[ref.name].Value); key != nil && ref.from == "" {
			report("feature", key, "is a member of "+diag.Quote(name)+" and not an export")
		}
	}
	if local, ok := m.locals["feature"]; ok {
		report("feature", local.Name.Data, "is not exported")
	} else if imported, ok := m.imports["feature"]; ok {
		report("feature", imported.at, "is imported and not exported")
	}
	if place, ok := ambientFeature(m.source); ok {
		findings.Add(ruleRouteNotStatic.At(place, "feature is declared without a value").WithHint(hint))
	}
}

// featureKey finds the key in `{ feature: … }`, or gives nil.
func featureKey(value js.IExpr) token {
	if object, ok := value.(*js.ObjectExpr); ok {
		for _, property := range object.List {
			if key := jsast.Key(property.Name); jsast.Unquote(key) == "feature" {
				return key
			}
		}
	}
	return nil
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
	ID: "route/feature-ignored", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error, Command: "build",
	Summary:     "What looks like a route's feature is not one",
	Explanation: "Only an export named feature gates a route. Without it, every caller reaches the handler.",
	Failing:     example.RouteSource(example.ItemsPattern + "const feature = 'demo.read';\n"),
	Passing:     example.RouteSource(example.ItemsPattern + "export const feature = 'demo.read';\n"),
})
