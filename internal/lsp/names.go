package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/lint"
)

// A name is something that a value can refer to.
type name struct {
	text   string
	noun   string
	about  string       // plain text
	places []diag.Place // where it is declared
}

// references says which names a value refers to, by the kind of file and a pattern for cursor.path.
var references = []struct {
	kind, pattern string
	names         func(*site, context.Context) []name
}{
	{manifestFile, "**/defaultRoleGrants/*/-", (*site).ownFeatures},
	{manifestFile, "**/{requires/features/-,requires/escalations/-,permissions/features/-,requires/accessFeature}", (*site).features},
	{manifestFile, "**/{surfaces/-,appearance}/icon", (*site).icons},
	{manifestFile, "**/match/tools/-", (*site).tools},
	{manifestFile, "**/action/widget", (*site).widgets},
	{toolFile, "x-neuralis/requires/{features,escalations}/-", (*site).features},
	{toolFile, "{x-neuralis/askOnKeys,required}/-", (*site).arguments},
	{workflowFile, "requires/{features,escalations}/-", (*site).features},
	{workflowFile, "icon", (*site).icons},
	{workflowFile, "requiredCredentials/-", (*site).credentials},
	{testingFile, "{scenarios/*,tests/-,tests/-/steps/-}/session/features/-", (*site).features},
	{testingFile, "{tests/-,tests/-/steps/-}/tool", (*site).tools},
	{testingFile, "{tests/-,tests/-/steps/-}/route", (*site).routes},
	{testingFile, "{default_scenario,tests/-/scenario}", (*site).scenarios},
	{markdownFile, "requiredFeatures/-", (*site).features},
	{markdownFile, "credentials/-", (*site).credentials},
	{overridesFile, "overrides/-/rule", (*site).overridableRules},
	{routeFile, "feature", (*site).features},
	{testCodeFile, "tool", (*site).tools},
	{"capability", "action_capture/-/variable", (*site).variables},
	{"capability-tools", `-/capture/\?`, (*site).variables},
	{"capability-logic", "-/tool", (*site).capabilityTools},
	{"capability-logic", `-/{capture/\?,bind/*/variable}`, (*site).variables},
	{"capability-testing", `{tools/\?,scenarios/*/tool_variants/\?,implementation_tests/-/tool}`, (*site).capabilityTools},
	{"capability-testing", `scenarios/*/initial_state/\?`, (*site).variables},
	{"capability-testing", "default_scenario", (*site).scenarios},
}

// names lists what the key or value at the cursor may refer to. With found, the schema's own values do not apply.
func (s *site) names(ctx context.Context) (names []name, found bool) {
	path := s.cursor.path()
	for _, reference := range references {
		if reference.kind == s.kind && doublestar.MatchUnvalidated(reference.pattern, path) {
			return reference.names(s, ctx), true
		}
	}
	return nil, false
}

// named gives what the word at the cursor refers to, or nil.
func (s *site) named(ctx context.Context) *name {
	if s.cursor == nil {
		return nil
	}
	names, _ := s.names(ctx)
	text := s.cursor.name()
	if s.kind == testingFile && s.cursor.node().Key == "route" {
		text = s.routeAnswering(text)
	}
	if i := slices.IndexFunc(names, func(n name) bool { return n.text == text }); i >= 0 {
		return &names[i]
	}
	return nil
}

// routeAnswering turns a request, such as "GET notes/plan?full=1", into its route's name, "GET notes/:title", or "".
func (s *site) routeAnswering(request string) string {
	method, target, _ := strings.Cut(request, " ")
	path, _, _ := strings.Cut(strings.TrimSpace(target), "?")
	table, _ := s.pkg.Routes()
	if match, _ := table.Match(method, routes.Segments(path)); match != nil {
		return method + " " + match.Route.Pattern
	}
	return ""
}

// definition reads the manifest that is being typed from the cursor's tree, since the loader may make nothing of it.
func (s *site) definition() *document.Value {
	switch {
	case s.kind != manifestFile:
		return s.pkg.Definition
	case s.isFlatManifest():
		return s.cursor.root()
	default:
		return s.cursor.root().Get("neuralis")
	}
}

func providedBy(definition *document.Value, noun string) (names []name) {
	for _, feature := range definition.Get("requires", "providesFeatures").Items() {
		if id := cmp.Or(feature.Get("id"), feature); id.Str() != "" {
			about := slices.DeleteFunc([]string{feature.Get("title").Str(), feature.Get("description").Str()}, func(text string) bool { return text == "" })
			names = append(names, name{id.Text, noun, strings.Join(about, ": "), []diag.Place{id.Place}})
		}
	}
	return names
}

func (s *site) ownFeatures(context.Context) []name {
	return providedBy(s.definition(), "feature of this package")
}

// features are those that `check` takes as provided.
func (s *site) features(ctx context.Context) []name {
	names := s.ownFeatures(ctx)
	others := s.pkg.Dependencies(ctx)
	for _, other := range s.together {
		if other != s.pkg {
			others = append(others, other.Package.Package)
		}
	}
	for _, other := range others {
		names = append(names, providedBy(other.Definition, "feature of "+other.ID)...)
	}
	for _, id := range lint.HostFeatures {
		names = append(names, name{text: id, noun: "feature of the host"})
	}
	return names
}

func (s *site) icons(context.Context) (names []name) {
	sure, unconfirmed := s.pkg.HostIcons.Names()
	for _, icon := range sure {
		names = append(names, name{text: icon, noun: "icon"})
	}
	for _, icon := range unconfirmed {
		names = append(names, name{text: icon, noun: "lucide icon, which the host may lack"})
	}
	return names
}

func (s *site) tools(context.Context) (names []name) {
	for _, tool := range s.pkg.Tools {
		names = append(names, name{tool.Name, "tool", tool.Description, slices.Concat(s.schemaOf(tool.Name), s.handlerOf(tool.Name))})
	}
	return names
}

func (s *site) routes(context.Context) (names []name) {
	table, _ := s.pkg.Routes()
	for _, route := range table {
		for _, method := range route.Methods {
			names = append(names, name{method + " " + route.Pattern, "route", route.File, []diag.Place{diag.InFile(s.pkg.Abs(route.File))}})
		}
	}
	return names
}

func (s *site) widgets(context.Context) []name {
	surfaces := slices.Clone(s.definition().Get("app", "surfaces").Items())
	widgets := slices.DeleteFunc(surfaces, func(surface *document.Value) bool { return surface.Get("kind").Str() != kernel.Widget })
	return namedBy("type", widgets, "widget")
}

func (s *site) credentials(context.Context) []name {
	return namedBy("id", s.definition().Get("credentials").Items(), "credential")
}

func (*site) overridableRules(context.Context) (names []name) {
	for _, rule := range diag.Rules() {
		if rule.Validate != diag.Error {
			names = append(names, name{text: rule.ID, noun: "rule", about: rule.Summary + ". " + rule.Explanation})
		}
	}
	return names
}

func (s *site) arguments(context.Context) []name {
	return keysOf(s.cursor.root().Get("properties"), "argument")
}

// scenarios may be a list in a capability workspace.
func (s *site) scenarios(context.Context) []name {
	scenarios := s.cursor.root().Get("scenarios")
	return append(keysOf(scenarios, "scenario"), namedBy("name", scenarios.Items(), "scenario")...)
}

func (s *site) capabilityTools(context.Context) []name {
	return namedBy("name", s.workspace.Manifest.Get("tools").Items(), "tool")
}

func (s *site) variables(context.Context) []name {
	return namedBy("name", s.workspace.Manifest.Get("variables").Items(), "variable")
}

func keysOf(object *document.Value, noun string) (names []name) {
	for _, member := range object.Members() {
		names = append(names, name{member.Key, noun, member.Get("description").Str(), []diag.Place{member.KeyPlace}})
	}
	return names
}

func namedBy(key string, items []*document.Value, noun string) (names []name) {
	for _, item := range items {
		if id := item.Get(key); id.Str() != "" {
			names = append(names, name{id.Text, noun, item.Get("description").Str(), []diag.Place{id.Place}})
		}
	}
	return names
}
