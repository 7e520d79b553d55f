package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/secret"
)

// secretsFeature follows the package's prefix. No role is granted it, so only holders of "*" have it at first.
const secretsFeature = ".secrets"

// SecretName makes a secret's name of any other: bearerAuth and bearer-auth give BEARER_AUTH. It may return "".
func SecretName(name string) string {
	var words strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' && 'a' <= name[i-1] && name[i-1] <= 'z' {
			words.WriteByte('_')
		}
		words.WriteRune(r)
	}
	name = strings.ToUpper(clean(words.String(), "_", "_"))
	if name != "" && !secret.IsName(name) {
		name = "_" + name[:min(len(name), maxNameLength-1)]
	}
	return name
}

func (p *plan) secret() error {
	p.Secrets = []string{p.Name}
	p.note(`read it with secret(ctx, %q) from "neuralis:secrets"; locally, --secret %[1]s takes it from the environment`, p.Name)
	return nil
}

// addSecrets plans the routes of those of p.Secrets that the package lacks, and their feature. It runs after every planner.
func (p *plan) addSecrets() error {
	if len(p.Secrets) == 0 {
		return nil
	}
	if runtime := p.pkg.Runtime.Type; runtime != "" && runtime != kernel.WASM {
		return fmt.Errorf("add writes secrets for the WASM sandbox, and this package's runtime is %s", diag.Quote(runtime))
	}
	table, _ := p.pkg.Routes()
	feature, planned := p.prefix+secretsFeature, len(p.files)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(p.Secrets))) {
		if !secret.IsName(name) {
			return fmt.Errorf("%s cannot name a secret: use %s, such as %s", diag.Quote(name), secret.NameRule, diag.Quote(cmp.Or(SecretName(name), "API_KEY")))
		}
		if slices.ContainsFunc(table, func(route routes.Route) bool { return secret.NameOfRoute(routes.Segments(route.Pattern)) == name }) {
			p.note("the package has the secret %s already", name)
			continue
		}
		file := routes.RouteFolder + "/" + p.freeStem(routes.RouteFolder, "secret-"+strings.ToLower(name)) + ".ts"
		p.files = append(p.files, filled(file, "add/secret.ts", "__NAME__", document.QuoteJSON(name),
			"__PATTERN__", document.QuoteJSON(secret.SealedFolder+"/"+name), "__FEATURE__", document.QuoteJSON(feature)))
	}
	if len(p.files) == planned {
		return nil
	}
	p.useWASM()
	if !slices.ContainsFunc(p.pkg.Provided, func(provided kernel.Feature) bool { return provided.ID == feature }) {
		p.manifest.add(`{"id": `+document.QuoteJSON(feature)+`, "title": "Set secrets", "description": "Set and remove the project's keys for this package."}`,
			"requires", "providesFeatures")
		p.note("on a host, setting a secret needs the feature %s, which only the project's owner has until a role is granted it", diag.Quote(feature))
	}
	return nil
}
