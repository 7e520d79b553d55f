package scenario

import (
	"cmp"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/document"
)

// A Request is what a package sent: an HTTP request, or a call of another package's route.
type Request struct {
	IsRoute bool
	Package string // whose route it is
	Method  string
	Address string            // the URL, or the route's path
	Headers map[string]string // by lower-case name
	Body    string
}

// View returns the request as a value to compare with an expectation, which may be nil.
// A part that only differs from the expectation in its spelling is given as the expectation spells it.
func (r Request) View(expected *document.Value) *document.Value {
	view, addressKey := document.NewObject(), "url"
	if r.IsRoute {
		addressKey = "path"
		document.SetMember(view, "package", document.NewString(r.Package))
	}
	method, address := r.Method, r.Address
	if spelt := expected.Get("method").Str(); strings.EqualFold(spelt, method) {
		method = spelt
	}
	if spelt := expected.Get(addressKey); spelt.Is(document.String) && normalAddress(r.IsRoute, spelt.Text) == normalAddress(r.IsRoute, address) {
		address = spelt.Text
	}
	document.SetMember(view, "method", document.NewString(method))
	document.SetMember(view, addressKey, document.NewString(address))
	if !r.IsRoute {
		document.SetMember(view, "headers", r.headers(expected.Get("headers")))
	}
	if wanted := expected.Get("body"); r.Body == "" && wanted.Is(document.Null) {
		document.SetMember(view, "body", &document.Value{Kind: document.Null})
	} else if r.Body != "" || wanted != nil {
		document.SetMember(view, "body", r.parseBody().view(wanted))
	}
	return view
}

func (r Request) headers(expected *document.Value) *document.Value {
	spelling := map[string]string{}
	for _, name := range expected.Keys() {
		spelling[strings.ToLower(name)] = name
	}
	headers := document.NewObject()
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		headers.Children = append(headers.Children, textMember(cmp.Or(spelling[name], name), r.Headers[name]))
	}
	return headers
}

func textMember(key, text string) *document.Value {
	return &document.Value{Kind: document.String, Key: key, Text: text}
}

// A body is a request's body in each form that an expectation can name.
type body struct {
	text   *document.Value
	parsed *document.Value // its JSON or its form's fields; nil if it is neither
	isForm bool
}

func (r Request) parseBody() body {
	b := body{text: document.NewString(strings.ToValidUTF8(r.Body, "\uFFFD")), parsed: document.ParseValue("", []byte(r.Body))}
	if b.parsed != nil {
		return b
	}
	if fields := r.formFields(); len(fields) > 0 {
		b.parsed, b.isForm = document.NewObject(), true
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			b.parsed.Children = append(b.parsed.Children, fieldValue(name, fields[name]))
		}
	}
	return b
}

// formFields returns nil for a body that is not a form. A file's field holds its content.
func (r Request) formFields() url.Values {
	media, parameters, _ := mime.ParseMediaType(r.Headers["content-type"])
	if media != "multipart/form-data" {
		// Http.request sets no content type, and fetch gives a string text/plain.
		fields, err := url.ParseQuery(r.Body)
		if err != nil || !strings.Contains(r.Body, "=") || !slices.Contains([]string{"", "text/plain", "application/x-www-form-urlencoded"}, media) {
			return nil
		}
		return fields
	}
	fields, parts := url.Values{}, multipart.NewReader(strings.NewReader(r.Body), parameters["boundary"])
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		content, _ := io.ReadAll(part) // a part that is cut short is what there is of it
		fields.Add(part.FormName(), string(content))
	}
	return fields
}

// fieldValue returns a string, or a list for a field that is repeated.
func fieldValue(name string, texts []string) *document.Value {
	field := &document.Value{Kind: document.Array, Key: name}
	for _, text := range texts {
		field.Children = append(field.Children, textMember(name, strings.ToValidUTF8(text, "\uFFFD")))
	}
	if len(texts) == 1 {
		return field.Children[0]
	}
	return field
}

// view returns the form of the body that suits an expectation.
func (b body) view(expected *document.Value) *document.Value {
	wantsText := actsAsMatcher(expected, b.parsed) || expected.Is(document.String)
	switch {
	case b.parsed == nil, wantsText && (!b.parsed.Is(document.String) || !Matches(expected, b.parsed)):
		return b.text
	case b.isForm:
		return typedLike(expected, b.parsed)
	default:
		return b.parsed
	}
}

// typedLike lets a form's "500" match the number 500, and its "true" the boolean.
func typedLike(expected, field *document.Value) *document.Value {
	typed := *field
	if (expected.Is(document.Number) || expected.Is(document.Bool)) && field.Is(document.String) && spells(field.Text, expected) {
		typed.Kind = expected.Kind
	}
	typed.Children = nil
	for i, child := range field.Children {
		counterpart := expected.Get(child.Key)
		if i < len(expected.Items()) {
			counterpart = expected.Items()[i]
		}
		typed.Children = append(typed.Children, typedLike(counterpart, child))
	}
	return &typed
}

// spells reports whether a form's text is a number or a boolean as it is written, or as JavaScript would write it without rounding.
func spells(text string, value *document.Value) bool {
	number, isNumber := value.Float()
	plain := &document.Value{Kind: document.Number, Text: plainNumber(number)}
	return text == value.Text || isNumber && text == plain.Text && document.Equal(plain, value)
}

func plainNumber(number float64) string {
	return strconv.FormatFloat(cmp.Or(number, 0), 'f', -1, 64) // Or turns -0 into 0
}
