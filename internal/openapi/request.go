package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// A Request says how a tool's arguments become an HTTP request. Its JSON is the client's type Operation, in templates/api/client.ts.
type Request struct {
	Method     string      `json:"method"`
	Server     string      `json:"server"`
	Path       string      `json:"path"`
	Parameters []Parameter `json:"parameters,omitempty"`
	Body       *Body       `json:"body,omitempty"`
	Accept     string      `json:"accept,omitempty"`
	Security   [][]string  `json:"security,omitempty"` // alternatives, each a list of secrets that are sent together
	Scopes     []string    `json:"scopes,omitempty"`
	Retry      bool        `json:"retry,omitempty"`
}

// A Parameter is a value's place in a request, or in a form. What is left out is as OpenAPI's default.
type Parameter struct {
	Name          string `json:"name"`
	In            string `json:"in,omitempty"`
	Argument      string `json:"argument,omitempty"` // if that is not Name
	Style         string `json:"style,omitempty"`    // OpenAPI's, or "tabDelimited" or "json"
	Explode       *bool  `json:"explode,omitempty"`
	AllowReserved bool   `json:"allowReserved,omitempty"`
	File          bool   `json:"file,omitempty"`
	Type          string `json:"type,omitempty"` // of a part of a multipart body
}

// A Body says how the argument "body" is sent.
type Body struct {
	Kind   string      `json:"kind"` // json, form, multipart or text
	Type   string      `json:"type"`
	Fields []Parameter `json:"fields,omitempty"` // those that are not sent in the default way
}

// An input is one argument of a tool, as the document describes it.
type input struct {
	name, in, description string
	required              bool
	schema, example       *document.Value
}

// parameters returns the path's and the operation's own, which replace those.
func (d *Document) parameters(op *Operation) (all []*document.Value) {
	places := []string{"path", "query", "header", "cookie", "querystring"}
	if d.isSwagger {
		places = []string{"path", "query", "header", "formData", "body"}
	}
	for _, owner := range []*document.Value{op.item, op.value} {
		for _, item := range d.expect(owner.Get("parameters"), document.Array, `"parameters"`).Items() {
			parameter := d.object(item, "a parameter")
			name, in := parameter.Get("name"), parameter.Get("in")
			switch {
			case parameter == nil:
			case name == nil || name.Text == "":
				d.invalid(parameter, `give it a "name"`, "a parameter has no name")
			case !slices.Contains(places, in.Str()):
				d.invalid(cmp.Or(in, parameter), "use "+diag.OneOf(places), `the parameter's "in" is %s`, in.Describe())
			default:
				all = append(slices.DeleteFunc(all, func(other *document.Value) bool {
					return isParameter(other, in.Text, name.Text)
				}), parameter)
			}
		}
	}
	return all
}

func isParameter(parameter *document.Value, in, name string) bool {
	own := parameter.Get("name").Text
	return parameter.Get("in").Text == in && (own == name || in == "header" && strings.EqualFold(own, name))
}

// ownHeaders are set by the client or the host, so no argument may set them.
var ownHeaders = []string{"accept", "accept-encoding", "authorization", "connection", "content-length", "content-type", "cookie", "host", "transfer-encoding", "upgrade"}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*\}`) })

// arguments fills in the request's parameters and body, and returns the tool's arguments.
func (d *Document) arguments(op *Operation, parameters []*document.Value, tool *Tool) ([]input, error) {
	body, err := d.body(op, parameters, &tool.Request)
	if err != nil {
		return nil, err
	}
	inPath := placeholder().FindAllString(tool.Request.Path, -1)
	for _, mark := range inPath {
		name := mark[1 : len(mark)-1]
		if !slices.ContainsFunc(parameters, func(parameter *document.Value) bool { return isParameter(parameter, "path", name) }) {
			parameters = append(parameters, document.ObjectOf("name", name, "in", "path"))
		}
	}
	var inputs []input
	taken := map[string]bool{"body": body != nil}
	for _, parameter := range parameters {
		name, in := parameter.Get("name").Text, parameter.Get("in").Text
		switch {
		case in == "body", in == "formData", in == "path" && !slices.Contains(inPath, "{"+name+"}"),
			in == "header" && slices.Contains(ownHeaders, strings.ToLower(name)), tool.isLogin(parameter):
			continue
		case in == "querystring":
			return nil, errors.New("it takes the whole query as one parameter, which the client cannot write")
		case (in == "header" || in == "cookie") && !httpguts.ValidHeaderFieldName(name):
			return nil, fmt.Errorf("no %s can be named %s", in, diag.Quote(name))
		}
		wire, argument := d.parameter(parameter)
		if argument.name = argumentName(name, in, taken); argument.name != name {
			wire.Argument = argument.name
		}
		tool.Request.Parameters, inputs = append(tool.Request.Parameters, wire), append(inputs, argument)
	}
	if body != nil {
		inputs = append(inputs, *body)
	}
	return inputs, nil
}

// argumentName keeps a parameter's name, unless the session, a provider or another argument stands in the way.
func argumentName(name, in string, taken map[string]bool) string {
	argument := portableKey(name)
	if slices.Contains(kernel.ReservedInputKeys, argument) || slices.Contains(kernel.LikelyReservedInputKeys, argument) {
		argument = "target" + strings.ToUpper(argument[:1]) + argument[1:]
	}
	for stem, number := argument, 1; taken[argument]; number++ {
		argument = portableKey(in + strings.TrimPrefix(strconv.Itoa(number), "1") + "_" + stem)
	}
	taken[argument] = true
	return argument
}

func (d *Document) parameter(parameter *document.Value) (Parameter, input) {
	wire := Parameter{Name: parameter.Get("name").Text, In: parameter.Get("in").Text}
	argument := input{
		in: wire.In, description: parameter.Get("description").Str(), required: wire.In == "path" || parameter.Get("required").IsTrue(),
		schema: parameter.Get("schema"), example: d.example(parameter),
	}
	if offered := d.content(parameter); len(offered) > 0 {
		argument.schema, argument.example = offered[0].schema, cmp.Or(argument.example, offered[0].example)
		if offered[0].isJSON() {
			wire.Style = "json"
		}
		return wire, argument
	}
	if d.isSwagger {
		argument.schema = cmp.Or(argument.schema, parameter)
	}
	d.style(parameter, &wire)
	return wire, argument
}

// style reads how a parameter or a form's field is written.
func (d *Document) style(owner *document.Value, wire *Parameter) {
	styles := map[string][]string{"path": {"simple", "label", "matrix"}, "header": {"simple"}, "cookie": {"form", "cookie"}}[wire.In]
	if styles == nil {
		styles = []string{"form", "spaceDelimited", "pipeDelimited", "deepObject"}
	}
	style, explode := styles[0], owner.Get("explode")
	if written := owner.Get("style"); written != nil {
		if style = written.Str(); !slices.Contains(styles, style) {
			d.invalid(written, "use "+diag.OneOf(styles), "the style %s is not for this place", written.Describe())
		}
	}
	if d.isSwagger && owner.Get("type").Str() == "array" {
		format := owner.Get("collectionFormat").Str()
		style = cmp.Or(map[string]string{"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}[format], style)
		explode = document.NewBool(format == "multi")
	}
	if style != styles[0] && style != "cookie" {
		wire.Style = style
	}
	if explode.Is(document.Bool) && explode.IsTrue() != (style == "form") && style != "deepObject" {
		wire.Explode = new(explode.IsTrue())
	}
	wire.AllowReserved = owner.Get("allowReserved").IsTrue() && styles[0] == "form" && wire.In != "cookie"
}

// body fills in request.Body, and returns the argument, or nil if the request has none.
func (d *Document) body(op *Operation, parameters []*document.Value, request *Request) (*input, error) {
	owner := d.object(op.value.Get("requestBody"), "a request's body")
	offered := d.content(owner)
	if d.isSwagger {
		owner, offered = d.swaggerBody(op, parameters)
	}
	required := owner.Get("required").IsTrue()
	if isBodyless := op.Method == http.MethodGet || op.Method == http.MethodHead; len(offered) == 0 || isBodyless && !required {
		return nil, nil
	} else if isBodyless {
		return nil, fmt.Errorf("it needs a body, and a host sends none with %s", op.Method)
	}
	best, kind := d.bestBody(offered)
	if kind == "" {
		return nil, fmt.Errorf("its body is %s, and the client sends only JSON, forms and plain text", diag.Quote(best.name))
	}
	request.Body = &Body{Kind: kind, Type: best.name}
	if strings.Contains(best.name, "*") {
		request.Body.Type = map[string]string{"json": "application/json", "text": "text/plain"}[kind]
	}
	switch {
	case kind == "text" && best.schema == nil:
		best.schema = document.ObjectOf("type", "string")
	case kind == "form" || kind == "multipart":
		best.schema = document.ObjectOf("type", "object", "allOf", document.NewArray(cmp.Or(best.schema, document.NewObject())))
		if err := d.fields(best, request.Body); err != nil {
			return nil, err
		}
	}
	return &input{name: "body", in: "body", description: owner.Get("description").Str(), required: required, schema: best.schema, example: best.example}, nil
}

// swaggerBody returns what OpenAPI 3 would have in a request's body.
func (d *Document) swaggerBody(op *Operation, parameters []*document.Value) (owner *document.Value, offered []media) {
	consumes := d.swaggerTypes(op, "consumes")
	fields, required, name := document.NewObject(), document.NewArray(), formType
	if slices.Contains(consumes, multipartType) && !slices.Contains(consumes, formType) {
		name = multipartType
	}
	for _, parameter := range parameters {
		switch parameter.Get("in").Text {
		case "body":
			for _, name := range consumes {
				offered = append(offered, media{name: mediaName(name), schema: parameter.Get("schema")})
			}
			return parameter, offered
		case "formData":
			document.SetMember(fields, parameter.Get("name").Text, parameter)
			if parameter.Get("required").IsTrue() {
				required.Children = append(required.Children, document.NewString(parameter.Get("name").Text))
			}
			if isFile(parameter) {
				name = multipartType
			}
		}
	}
	if len(fields.Children) == 0 {
		return nil, nil
	}
	return document.ObjectOf("required", len(required.Children) > 0),
		[]media{{name: name, schema: document.ObjectOf("properties", fields, "required", required), encoding: fields}}
}

// fields lists the fields of a form that are files, or have a style or a type of their own.
func (d *Document) fields(form media, body *Body) error {
	parts := d.flatten([]*document.Value{form.schema}, nil)
	_, required := requiredOf(parts)
	for _, property := range propertiesOf(parts) {
		field, encoding := Parameter{Name: property.name}, form.encoding.Get(property.name)
		d.style(encoding, &field)
		contentType, _, _ := strings.Cut(encoding.Get("contentType").Str(), ",")
		part := media{name: mediaName(contentType)}
		if part.isJSON() && body.Kind == "form" {
			field.Style = "json"
		}
		if body.Kind == "multipart" {
			own := d.flatten(property.schemas, nil)
			field.File = slices.ContainsFunc(slices.Concat(own, d.flatten(document.Each(own, "items"), nil)), isFile)
			if field.File && part.isBinary() && part.name != "application/octet-stream" && required[field.Name] {
				return fmt.Errorf("it uploads %s, and a handler can send only text", diag.Quote(part.name))
			}
			if !strings.Contains(part.name, "*") {
				field.Type = part.name
			}
		}
		if field != (Parameter{Name: field.Name}) {
			body.Fields = append(body.Fields, field)
		}
	}
	return nil
}
