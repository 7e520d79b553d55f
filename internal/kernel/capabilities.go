package kernel

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// serviceContracts are what "provides" may name, beside OAuthCallback with a prefix.
var serviceContracts = []string{
	"runtime", "session-ticket-verifier", "route-token-verifier", "agent-directory", "channel-gateway", "package-source-roots", "mcp-server",
}

// OAuthCallback starts the contract of an OAuth callback; the rest is its prefix.
const OAuthCallback = "oauth-callback:"

// readCapabilities reads the arrays whose shapes are only partly public. What is not known is accepted.
func (r *reader) readCapabilities(definition *document.Value) {
	must := r.under(ruleManifestShape)
	entries := func(key string) []*document.Value { return must.Items(definition.Get(key), document.Object) }
	r.readProvides(definition.Get("provides"))
	r.readCommands(entries("commands"))
	r.readEvents(entries("events"))
	r.onlyFirstParty(definition.Get("events"), `"events"`)
	r.readSources(entries("sources"))
	r.readURIPolicies(definition.Get("uriPolicies"))
	for _, kind := range document.Each(definition.Get("policies").Items(), "kind") {
		if kind.Str() == "access" {
			r.under(ruleManifestAccessPolicy).Fault(kind.Place, `remove it, and put "requires": {"features": [...]} in each tool's "x-neuralis"`,
				`a policy of kind "access" gates nothing: only a tool's own "requires" does`)
		}
	}
	for _, connector := range entries("connectors") {
		must.Fields(connector, document.String, "id", "kind")
	}
	for _, member := range entries("team") {
		must.Fields(member, document.String, "id", "name")
		r.useFeatures(must.Object(member.Get("permissions")).Get("features"), "team member")
		r.useIcon(must, must.Object(member.Get("appearance")).Get("icon"))
	}
	for _, key := range []string{"policies", "hooks", "resources", "tools", "workflows", "skills", "instructions", "rules", "agents", "docs"} {
		if list := definition.Get(key); list.Is(document.Object) {
			r.under(ruleManifestDoubtful).Is(list, document.Array)
		} else {
			must.Is(list, document.Array)
		}
	}
}

func (r *reader) readProvides(provides *document.Value) {
	r.onlyFirstParty(provides, `"provides"`)
	must, should := r.under(ruleManifestShape), r.under(ruleManifestUnknownService)
	if r.pkg.Trust < FirstParty {
		must = r.under(ruleManifestDoubtful) // the host drops the field unread
	}
	contracts := must.Items(provides, document.String)
	should.Distinct(contracts, "service contract")
	for _, contract := range contracts {
		if prefix, isCallback := strings.CutPrefix(contract.Text, OAuthCallback); !slices.Contains(serviceContracts, contract.Text) && (!isCallback || prefix == "") {
			r.findings.Add(should.Rule.At(contract.Place, "the host has no service contract %s", contract.Describe()).
				WithHint("use %s", diag.OneOf(slices.Concat(serviceContracts, []string{OAuthCallback + "PREFIX"}))).SuggestNearest(contract.Text, serviceContracts))
		}
	}
}

func (r *reader) readCommands(commands []*document.Value) {
	must, should := r.under(ruleManifestShape), r.under(ruleManifestDoubtful)
	should.Distinct(document.Each(commands, "id"), "command id")
	for _, command := range commands {
		should.Need(command, "id", `"summarise"`)
		must.Fields(command, document.String, "id", "name", "kind")
		r.readRequires(command, "command")
	}
}

func (r *reader) readEvents(events []*document.Value) {
	must, should := r.under(ruleManifestShape), r.under(ruleManifestDoubtful)
	should.Distinct(document.Each(events, "id"), "event id")
	for _, event := range events {
		should.Need(event, "id", `"note.created"`)
		must.Fields(event, document.String, "id", "title", "dock")
		should.Is(event.Get("dataSchema"), document.Object)
		r.readRequires(event, "event")
		notify := must.Object(event.Get("notify"))
		should.OneOf(notify.Get("default"), "on", "off")
		should.OneOf(notify.Get("tone"), "info", "success", "error")
		must.Items(notify.Get("clears"), document.String)
	}
}

func (r *reader) readSources(sources []*document.Value) {
	must, should := r.under(ruleManifestShape), r.under(ruleManifestDoubtful)
	should.Distinct(document.Each(sources, "source"), "source")
	for _, source := range sources {
		must.Fields(source, document.String, "source", "kind", "root", "description")
		should.Need(source, "source", `"notes"`)
		if kind := should.Need(source, "kind", `"host"`); kind.Str() == "local" {
			should.Fault(kind.Place, `write "host"`, `the source kind "local" has been renamed`)
		}
		sync := must.Object(source.Get("sync"))
		must.Items(sync.Get("exclude"), document.String)
		must.Is(sync.Get("alwaysActive"), document.Bool)

		permissions := must.Object(source.Get("permissions"))
		r.checkAccessBits(permissions.Get("default"))
		for _, role := range must.Object(permissions.Get("byRole")).Members() {
			r.checkAccessBits(role)
		}
		for _, rule := range must.Items(permissions.Get("paths"), document.Object) {
			r.checkPathRule(rule)
		}
	}
}

func (r *reader) checkAccessBits(bits *document.Value) {
	must := r.under(ruleManifestShape)
	must.Fields(must.Object(bits), document.Bool, "read", "write", "exec")
}

func (r *reader) checkPathRule(rule *document.Value) {
	must, should := r.under(ruleManifestShape), r.under(ruleManifestDoubtful)
	must.Text(should.Need(rule, "pattern", `"notes/**"`))
	must.Fields(rule, document.Bool, "override", "floor")
	must.Items(rule.Get("roles"), document.String)
	must.Items(rule.Get("users"), document.String)
	r.checkAccessBits(rule.Get("permissions"))
	grants := rule.Get("override").IsTrue() && !slices.ContainsFunc(rule.Get("permissions").Members(), func(bit *document.Value) bool { return !bit.IsTrue() })
	if priority := rule.Get("priority"); must.Is(priority, document.Number) && !grants {
		should.Fault(priority.KeyPlace, `remove it: a grant has "override": true, and only true permissions`, `"priority" counts only in a rule that grants`)
	}
}

// readURIPolicies looks for path rules at any depth, because what wraps them is not public.
func (r *reader) readURIPolicies(wrapper *document.Value) {
	if wrapper != nil && !wrapper.Is(document.Object) {
		r.under(ruleManifestShape).Is(wrapper, document.Array)
	}
	for value := range document.All(wrapper) {
		pattern := value.Get("pattern")
		if pattern == nil {
			continue
		}
		r.checkPathRule(value)
		if strings.Contains(pattern.Str(), "://") && !r.isOwnURI(pattern.Text) {
			r.under(ruleManifestURIPolicy).Fault(pattern.Place, `start it with "packages://<self>/" or "data://<self>/"`, "the policy %s reaches beyond the package's own files", pattern.Describe())
		}
	}
}

func (r *reader) isOwnURI(uri string) bool {
	scheme, rest, _ := strings.Cut(uri, "://")
	// The host derives the folder's name from the id, in a way that is not public.
	id := r.pkg.ID
	owners := []string{"<self>", id, cleanID(id), id[strings.LastIndexByte(id, '/')+1:]}
	return (scheme == "packages" || scheme == "data") && !slices.Contains(strings.Split(rest, "/"), "..") &&
		slices.ContainsFunc(owners, func(owner string) bool { return strings.HasPrefix(rest+"/", owner+"/") })
}

var (
	ruleManifestUnknownService = diag.Define(diag.Rule{
		ID: "manifest/unknown-service", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error,
		Summary:     "\"provides\" names a service contract that the host does not have, or one twice",
		Explanation: "It lists the host's own contracts. A package's features go in requires.providesFeatures.",
		Failing:     example.Manifest(`"provides": ["agents-directory"]`),
		Passing:     example.Manifest(`"provides": ["agent-directory"]`),
	})
	ruleManifestURIPolicy = diag.Define(diag.Rule{
		ID: "manifest/uri-policy", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A URI policy reaches beyond the package",
		Explanation: "A package sets baselines only under packages://<self>/ and data://<self>/.",
		Failing:     example.Manifest(`"uriPolicies": [{"pattern": "data://other/**", "permissions": {"read": true}}]`),
		Passing:     example.Manifest(`"uriPolicies": [{"pattern": "data://<self>/**", "permissions": {"read": true}}]`),
	})
	ruleManifestAccessPolicy = diag.Define(diag.Rule{
		ID: "manifest/access-policy", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A legacy access policy gates nothing",
		Explanation: "The host does not read it, so the tools that it names are open to every caller. A tool declares its own \"requires\".",
		Failing:     example.Manifest(`"policies": [{"id": "gate", "kind": "access"}]`).And(example.Tool("", "")),
		Passing:     example.Tool("", `"requires": {"features": ["files.read"]}`),
	})
)
