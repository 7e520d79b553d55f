package lint

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/build/bundle"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/secret"
)

// checkSecrets finds the names that are passed to neuralis:secrets as literals, and that no route sets.
func (s *subject) checkSecrets(program *bundle.Program) {
	functions := program.SecretFunctions()
	if len(functions) == 0 {
		return
	}
	var declared []string
	for _, route := range s.routes {
		if name := secret.NameOfRoute(routes.Segments(route.Pattern)); name != "" {
			declared = append(declared, name)
		}
	}
	script, placeOf := program.AuthorsCode().Script, program.Placer()
	for call := range jsast.All[*js.CallExpr](script.Tree) {
		if !slices.Contains(functions, jsast.Global(call.X)) || len(call.Args.List) != 2 {
			continue
		}
		argument := call.Args.List[1].Value
		name, isText := jsast.String(argument)
		offset, isFound := script.Offset(jsast.Literal(argument))
		if !isText || !isFound || slices.Contains(declared, name) {
			continue
		}
		place, ok := placeOf(offset)
		if !ok {
			continue
		}
		place.End = min(place.Start+len(name)+len(`""`), len(place.Source.Text))
		if secret.IsName(name) {
			s.findings.Add(ruleCodeUnknownSecret.At(place, "no route sets the secret %s, so it can have no value on a host", name).
				WithHint("%srun `neuralis add secret %s`", diag.DidYouMean(name, declared), name))
		} else { // not quoted, since it may be a value
			s.findings.Add(ruleCodeUnknownSecret.At(place, "this cannot name a secret").
				WithHint("%suse %s", diag.DidYouMean(name, declared), secret.NameRule))
		}
	}
}

const secretExample = "import { secret } from 'neuralis:secrets';\nexport default (args, ctx) => ({ content: [], length: secret(ctx, 'CRM_KEY').length });"

var ruleCodeUnknownSecret = diag.Define(diag.Rule{
	ID: "code/unknown-secret", Basis: diag.Advice, Check: diag.Warning,
	Summary:     "The code reads a secret that no route sets",
	Explanation: "On a host, only the route secrets/NAME gives a secret its value. A name that is computed is not checked.",
	Failing:     example.PairedTool(secretExample),
	Passing: example.PairedTool(secretExample).And(example.File("src/routes/crm-key.ts", "import { putSecret } from 'neuralis:secrets';\n"+
		"export const pattern = 'secrets/CRM_KEY';\nexport const feature = 'project.credentials.write';\nexport const PUT = (req) => putSecret(req, 'CRM_KEY');")),
})
