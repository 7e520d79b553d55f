package testrun

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

// A lender answers the requests of one fuzzed call that no mock matches, with the mocks that answered the test's call.
// Each of the test's requests lends once, so a loop over pages ends as it did there.
type lender struct {
	unused   []sandbox.HostCall // the test's requests
	old, new scalars            // the arguments in which the two calls differ
	schema   *document.Value

	loan string // the first, in words
	// doubted is a request to which the service might have given another kind of answer, or "".
	doubted string
}

func newLender(from *origin, input, schema *document.Value) *lender {
	if len(from.requests) == 0 {
		return &lender{}
	}
	old, fuzzed := scalarsOf(from.input), scalarsOf(input)
	return &lender{unused: slices.Clone(from.requests), old: old.without(fuzzed), new: fuzzed.without(old), schema: schema}
}

// lend returns the mock of the test's first unused request that this one is a variant of, or nil.
func (l *lender) lend(call sandbox.HostCall) *scenario.Mock {
	i := slices.IndexFunc(l.unused, func(model sandbox.HostCall) bool { return l.isVariant(model.Request(), call.Request()) })
	if i < 0 {
		return nil
	}
	mock := l.unused[i].Mock
	if l.loan == "" {
		l.loan = describeRequest(call) + " gets the answer of the mock at " + mock.Where()
	}
	if l.doubted == "" && (l.changesAnOption() || l.changesAKeyOf(mock)) {
		l.doubted = describeRequest(call)
	}
	return mock
}

// noteAnswer uses up one of the test's requests that the mock answered.
func (l *lender) noteAnswer(mock *scenario.Mock) {
	if i := slices.IndexFunc(l.unused, func(model sandbox.HostCall) bool { return model.Mock.Value == mock.Value }); i >= 0 {
		l.unused = slices.Delete(l.unused, i, i+1)
	}
}

// isVariant reports whether two requests ask one operation for different things. Where the handler itself chose
// another word, as a segment of the path, an "action" or a GraphQL query, the operation is another.
func (l *lender) isVariant(model, request scenario.Request) bool {
	oldPath, oldFields := partsOf(model)
	newPath, newFields := partsOf(request)
	samePath := slices.EqualFunc(oldPath, newPath, func(before, now string) bool { return before == now || l.old.anyIn(before) && l.new.anyIn(now) })
	if model.IsRoute != request.IsRoute || model.Package != request.Package || model.Method != request.Method || !samePath {
		return false
	}
	for name, now := range newFields {
		_, notNumber := strconv.ParseFloat(now.Text, 64) // a number may be computed, as an offset is
		if before := oldFields[name]; before != nil && before.Text != now.Text && notNumber != nil && !l.old.anyIn(before.Text) && !l.new.anyIn(now.Text) {
			return false
		}
	}
	return true
}

// changesAnOption reports whether a flag or a choice from an enum has changed. Such an argument may select the answer's fields.
func (l *lender) changesAnOption() bool {
	keywords := slices.Collect(document.All(l.schema))
	choices := document.Each(keywords, "const")
	for _, list := range document.Each(keywords, "enum") {
		choices = append(choices, list.Items()...)
	}
	changed := slices.AppendSeq(slices.Collect(maps.Values(l.old)), maps.Values(l.new))
	return slices.ContainsFunc(changed, func(value *document.Value) bool {
		return value.Is(document.Bool) || slices.ContainsFunc(choices, func(choice *document.Value) bool { return document.Equal(choice, value) })
	})
}

// changesAKeyOf reports whether an answer has a changed argument as a key or in a list, where the handler may now look for the new one.
func (l *lender) changesAKeyOf(mock *scenario.Mock) bool {
	for _, response := range mock.Responses {
		for path, value := range scalarsOf(document.ParseValue("", []byte(response.Text()))) {
			for _, argument := range l.old {
				isKey := strings.Contains(strings.ToLower(path), strings.ToLower(strconv.Quote(argument.Text)))
				if isKey || strings.Contains(path, "[") && strings.EqualFold(value.Text, argument.Text) {
					return true
				}
			}
		}
	}
	return false
}

// partsOf returns a request's server and the segments of its path, and the fields of its query and its body.
func partsOf(request scenario.Request) (path []string, fields scalars) {
	address, query, _ := strings.Cut(request.Address, "?")
	for segment := range strings.SplitSeq(address, "/") {
		if decoded, err := url.PathUnescape(segment); err == nil {
			segment = decoded
		}
		path = append(path, segment)
	}
	fields = scalarsOf(request.View(nil).Get("body"))
	values, _ := url.ParseQuery(query) // it returns the pairs that are well formed
	for name := range values {
		fields["?"+name] = document.NewString(values.Get(name))
	}
	return path, fields
}

// scalars are the values within a document that hold no others, by a path such as "items"[0]"id".
type scalars map[string]*document.Value

func scalarsOf(root *document.Value) scalars {
	found := scalars{}
	var visit func(path string, value *document.Value)
	visit = func(path string, value *document.Value) {
		for _, member := range value.Members() {
			visit(path+strconv.Quote(member.Key), member)
		}
		for i, item := range value.Items() {
			visit(path+"["+strconv.Itoa(i)+"]", item)
		}
		if value != nil && !value.Is(document.Object) && !value.Is(document.Array) {
			found[path] = value
		}
	}
	visit("", root)
	return found
}

func (s scalars) without(other scalars) scalars {
	s = maps.Clone(s)
	maps.DeleteFunc(s, func(path string, value *document.Value) bool {
		return other[path] != nil && other[path].Text == value.Text
	})
	return s
}

// anyIn reports whether a text holds one of the values, in any letter case.
func (s scalars) anyIn(text string) bool {
	for _, value := range s {
		if wanted := strings.TrimSpace(value.Text); wanted != "" && strings.Contains(strings.ToLower(text), strings.ToLower(wanted)) {
			return true
		}
	}
	return false
}
