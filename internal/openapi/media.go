package openapi

import (
	"cmp"
	"slices"
	"strings"

	"neuralis/internal/document"
)

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"

	unusable = 9 // the rank of a media type that is not text
)

// A media is one form in which a body may be sent or received.
type media struct {
	name                      string
	schema, example, encoding *document.Value
}

func (d *Document) content(owner *document.Value) (offered []media) {
	for _, entry := range d.expect(owner.Get("content"), document.Object, `"content"`).Members() {
		offered = append(offered, media{mediaName(entry.Key), entry.Get("schema"), d.example(entry), entry.Get("encoding")})
	}
	return offered
}

// example returns the first example of a media type or a parameter.
func (d *Document) example(owner *document.Value) *document.Value {
	if named := owner.Get("examples").Members(); len(named) > 0 && named[0].Is(document.Object) {
		return d.object(named[0], "an example").Get("value")
	}
	return document.First(owner, "example", "x-example")
}

// mediaName keeps the parameters that choose a version, and nothing that a header cannot hold.
func mediaName(written string) string {
	name, parameters, _ := strings.Cut(written, ";")
	name = strings.ToLower(strings.TrimSpace(name))
	if strings.HasSuffix(name, "json") && parameters != "" {
		name += ";" + parameters
	}
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return -1
		}
		return r
	}, name)
}

func (m media) isJSON() bool {
	name, _, _ := strings.Cut(m.name, ";")
	return strings.HasSuffix(name, "/json") || strings.HasSuffix(name, "+json")
}

func (m media) isText() bool {
	return strings.HasPrefix(m.name, "text/") && m.name != "text/event-stream" ||
		slices.ContainsFunc([]string{"xml", "yaml", "json", "jsonl", "graphql", "javascript", "jwt", "sql"}, func(end string) bool { return strings.HasSuffix(m.name, end) })
}

func (m media) isBinary() bool {
	kind, subtype, _ := strings.Cut(m.name, "/")
	return !m.isText() && (slices.Contains([]string{"image", "audio", "video", "font"}, kind) ||
		slices.ContainsFunc([]string{"octet-stream", "event-stream", "pdf", "zip", "tar", "protobuf", "msgpack", "cbor", "officedocument", "ms-excel"},
			func(part string) bool { return strings.Contains(subtype, part) }))
}

// answerRank is lowest for the type that a model reads best.
func (m media) answerRank() int {
	switch {
	case m.isJSON():
		return 0
	case m.isText():
		return 1
	case m.isBinary() || isFile(m.schema):
		return unusable
	default:
		return 2
	}
}

// bodyKind returns how the client writes a body of this type, or "" if it cannot.
func (d *Document) bodyKind(m media) string {
	types := typesOf(d.flatten([]*document.Value{m.schema}, nil))
	switch {
	case m.isJSON(), strings.HasSuffix(m.name, "/*") && !m.isBinary() && !m.isText() && !isFile(m.schema):
		return "json"
	case m.name == formType && !slices.Contains(types, "string") && !slices.Contains(types, "array"):
		return "form"
	case m.name == multipartType && !slices.Contains(types, "string") && !slices.Contains(types, "array"):
		return "multipart"
	case (m.isText() || m.name == formType) && (m.schema == nil || slices.Contains(types, "string")):
		return "text"
	default:
		return ""
	}
}

func isFile(schema *document.Value) bool {
	return schema.Get("type").Str() == "file" || schema.Get("format").Str() == "binary" ||
		schema.Get("contentMediaType") != nil && schema.Get("contentEncoding") == nil
}

// bestBody returns the type that the client writes best, and its kind. The kind is "" if it can write none.
func (d *Document) bestBody(offered []media) (best media, kind string) {
	order := []string{"json", "form", "multipart", "text", ""}
	best = slices.MinFunc(offered, func(a, b media) int {
		return cmp.Compare(slices.Index(order, d.bodyKind(a)), slices.Index(order, d.bodyKind(b)))
	})
	return best, d.bodyKind(best)
}
