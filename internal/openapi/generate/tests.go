package generate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/openapi"
)

const testingFile = "testing.json"

// A testFile is testing.json under edits that keep the author's layout.
type testFile struct {
	before *string
	text   string
}

func (p *planner) openTests() (*testFile, error) {
	before, root, err := p.readJSON(testingFile)
	if before == nil {
		return &testFile{text: "{\n  \"schema_version\": 1,\n  \"scenarios\": {},\n  \"tests\": []\n}\n"}, err
	}
	wrong := func(value *document.Value, kind document.Kind) bool { return value != nil && !value.Is(kind) }
	isBroken := wrong(root.Get("tests"), document.Array) || wrong(root.Get("scenarios"), document.Object) ||
		slices.ContainsFunc(root.Get("scenarios").Members(), func(scenario *document.Value) bool {
			return wrong(scenario, document.Object) || wrong(scenario.Get("http"), document.Array) || wrong(scenario.Get("secrets"), document.Object)
		})
	if isBroken {
		return nil, fmt.Errorf("cannot edit %s: its tests or scenarios are malformed; `neuralis test` shows the place", testingFile)
	}
	return &testFile{before, *before}, nil
}

// follow gives each new tool a test and a mock, in a scenario of the API's own, and renews those that the author has not edited.
func (f *testFile) follow(p *planner, api *openapi.API, tools []*tool) {
	if parse(f.text).Get("scenarios", api.Folder) == nil && !slices.ContainsFunc(tools, func(t *tool) bool { return t.isNew }) {
		return // the author has removed the scenario
	}
	f.ensure(document.NewArray(), "tests")
	f.ensure(document.ObjectOf("trust", "trusted"), "scenarios", api.Folder)
	var tokenMocks []*document.Value
	for _, name := range slices.Sorted(maps.Keys(api.Logins)) {
		f.ensure(document.NewString(dummyValue(name, api.Logins[name])), "scenarios", api.Folder, "secrets", name)
	}
	f.ensure(document.NewArray(), "scenarios", api.Folder, "http")

	root := parse(f.text)
	tests, mocks := openList(root.Get("tests")), openList(root.Get("scenarios", api.Folder, "http"))
	live := map[*openapi.WrittenTool]bool{}
	mocked := map[string]*tool{}
	for _, t := range tools {
		if live[t.WrittenTool] = true; t.fresh == nil {
			continue
		}
		if login := firstLogin(api, t.Request, "oauth"); login.TokenURL != "" {
			tokenMocks = append(tokenMocks, document.ObjectOf("method", "POST", "url", login.TokenURL, "when", document.ObjectOf("grant_type", "client_credentials"),
				"body", document.ObjectOf("access_token", dummyToken, "expires_in", document.NewNumber("3600"))))
		}
		// Operations at one address share a mock, since a second could never answer.
		address := t.Request.Method + document.Compact(addressOf(t.Request))
		if earlier := mocked[address]; earlier != nil {
			t.fresh.SampleAnswer = earlier.fresh.SampleAnswer
			continue
		}
		mocked[address], t.Mock = t, mocks.follow(t.Mock, mockFor(t), t.isNew)
	}
	for _, t := range tools {
		if t.fresh == nil {
			continue
		}
		switch {
		case !t.isNew && !p.hasFiles(t.Name):
			tests.follow(t.Test, nil, false)
		case t.fresh.SampleInput != nil:
			t.Test = tests.follow(t.Test, testFor(api, t), t.isNew)
		case t.isNew:
			p.note("%s has no test: no arguments were found that its schema accepts", t.Name)
		}
	}
	for _, deleted := range api.Tools {
		if !live[deleted] {
			tests.follow(deleted.Test, nil, false)
			mocks.follow(deleted.Mock, nil, false)
		}
	}
	for _, mock := range tokenMocks {
		if !slices.ContainsFunc(mocks.items, func(other *document.Value) bool { return same(other.Get("url"), mock.Get("url")) }) {
			mocks.items = slices.Insert(mocks.items, 0, mock)
		}
	}
	mocks.putNarrowerFirst()
	f.text = document.Apply(f.text, slices.Concat(tests.edits(), mocks.edits())...)
}

// ensure gives a key a value unless it has one, with the objects that lead to it.
func (f *testFile) ensure(absent *document.Value, keys ...string) {
	value := parse(f.text)
	for i, key := range keys {
		if value.Get(key) == nil {
			for _, inner := range slices.Backward(keys[i+1:]) {
				absent = document.ObjectOf(inner, absent)
			}
			f.text = document.Apply(f.text, value.Append(key, document.Compact(absent)))
			return
		}
		value = value.Get(key)
	}
}

const (
	anySegment = `[^/?]+`
	pathEnd    = `([?&]|$)`
	dummyToken = "dummy-access-token"
)

func dummyValue(name string, login openapi.Login) string {
	value := "dummy-" + strings.ToLower(strings.ReplaceAll(name, "_", "-"))
	if login.Kind == "basic" || login.Kind == "oauth" {
		return "dummy-user:" + value
	}
	return value
}

// firstLogin returns a login of the kind among those that a test uses, where every secret is set.
func firstLogin(api *openapi.API, request openapi.Request, kind string) openapi.Login {
	for _, name := range firstSecrets(request) {
		if api.Logins[name].Kind == kind {
			return api.Logins[name]
		}
	}
	return openapi.Login{}
}

func firstSecrets(request openapi.Request) []string {
	if len(request.Security) == 0 {
		return nil
	}
	return request.Security[0]
}

// addressOf matches the operation's address with any arguments.
func addressOf(request openapi.Request) *document.Value {
	var pattern strings.Builder
	pattern.WriteString("^" + regexp.QuoteMeta(request.Server))
	for i, piece := range strings.Split(strings.ReplaceAll(request.Path, "}", "{"), "{") {
		if i%2 == 0 {
			pattern.WriteString(regexp.QuoteMeta(piece))
		} else {
			pattern.WriteString(anySegment)
		}
	}
	return document.ObjectOf("$matches", pattern.String()+pathEnd)
}

func mockFor(t *tool) *document.Value {
	return document.ObjectOf("method", t.Request.Method, "url", addressOf(t.Request),
		"status", document.NewNumber(strconv.Itoa(t.fresh.SampleStatus)), "body", t.fresh.SampleAnswer)
}

func testFor(api *openapi.API, t *tool) *document.Value {
	request := document.ObjectOf("method", t.Request.Method, "url", addressOf(t.Request))
	requests, headers := []*document.Value{request}, document.NewObject()
	for _, name := range firstSecrets(t.Request) {
		// Matchers, so that the test passes with any key, such as one from --secret.
		switch login := api.Logins[name]; login.Kind {
		case "bearer":
			document.SetMember(headers, "authorization", document.ObjectOf("$matches", "^Bearer .+$"))
		case "basic":
			document.SetMember(headers, "authorization", document.ObjectOf("$matches", "^Basic .+$"))
		case "header":
			document.SetMember(headers, strings.ToLower(login.Name), document.ObjectOf("$matches", "^.+$"))
		case "oauth":
			document.SetMember(headers, "authorization", document.NewString("Bearer "+dummyToken))
			requests = slices.Insert(requests, len(requests)-1, document.ObjectOf("method", "POST", "url", login.TokenURL))
		}
	}
	if len(headers.Children) > 0 {
		document.SetMember(request, "headers", headers)
	}
	if body := t.fresh.SampleInput.Get("body"); body != nil && len(body.Children) > 0 && t.Request.Body.Kind == "json" {
		document.SetMember(request, "body", body)
	}
	expected := document.ObjectOf("isError", false)
	if keys := t.fresh.SampleAnswer.Keys(); len(keys) > 0 {
		quoted := document.QuoteJSON(keys[0]) // the result is JSON text
		document.SetMember(expected, "content", document.NewArray(document.ObjectOf("text", document.ObjectOf("$contains", quoted[1:len(quoted)-1]))))
	}
	return document.ObjectOf("name", t.Name+" calls "+t.Request.Method+" "+t.Request.Path, "scenario", api.Folder, "tool", t.Name,
		"input", t.fresh.SampleInput, "expected_requests", document.NewArray(requests...), "expected", expected)
}
