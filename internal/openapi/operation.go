package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/secret"
)

// An Operation is one method of one path.
type Operation struct {
	ID      string   `json:"id"` // its operationId, or else one made of the method and the path; unique in the document
	Method  string   `json:"method"`
	Path    string   `json:"path"`
	Summary string   `json:"summary,omitempty"` // on one line
	Tags    []string `json:"tags,omitempty"`

	value, item *document.Value
}

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

func (d *Document) listOperations() {
	taken := map[string]bool{}
	for _, path := range d.expect(d.root.Get("paths"), document.Object, `"paths"`).Members() {
		if strings.HasPrefix(path.Key, "x-") {
			continue
		}
		item := d.object(path, "a path")
		for _, value := range item.Members() {
			if !slices.Contains(methods, value.Key) {
				continue
			}
			id := strings.TrimSpace(value.Get("operationId").Str())
			if id == "" || taken[id] {
				id = strings.Join(Words(value.Key+" "+strings.ReplaceAll(path.Key, "{", " by ")), "_")
			}
			for taken[id] {
				id += "_"
			}
			taken[id] = true
			d.Operations = append(d.Operations, &Operation{
				ID: id, Method: strings.ToUpper(value.Key), Path: path.Key, Tags: value.Get("tags").Strings(),
				Summary: shorten(prose(value.Get("summary").Str()), 120), value: value, item: item,
			})
		}
	}
}

// Options are the author's choices for a document.
type Options struct {
	Server    string `json:"server,omitempty"`    // replaces the document's
	Login     string `json:"login,omitempty"`     // replaces the document's: see ParseLogin
	MaxTokens int    `json:"maxTokens,omitempty"` // for one tool; 0 means DefaultMaxTokens
}

// A Tool is all that is needed to call an operation, to describe it to a model and to test it.
type Tool struct {
	Request     Request
	Logins      map[string]Login // by the name of the secret
	Description string
	Input       *document.Value // the schema of the arguments
	Cut         string          // what Input lost to the budget; may be empty

	SampleInput  *document.Value // nil if no value was found
	SampleStatus int
	SampleAnswer *document.Value // nil for an empty answer

	answer *document.Value // the document's schema for it
}

// Tool describes an operation. The error says why a guest cannot call it. Faults of the document go to d.Findings.
// ownSecret names the secret of Options.Login.
func (d *Document) Tool(op *Operation, options Options, ownSecret string) (*Tool, error) {
	d.expect(op.value, document.Object, "an operation")
	if op.Method == http.MethodTrace || op.Method == "QUERY" {
		return nil, fmt.Errorf("a host sends no %s request", op.Method)
	}
	tool := &Tool{Request: Request{Method: op.Method}, Logins: map[string]Login{}, Description: op.description()}
	parameters := d.parameters(op)
	if err := d.address(op, options.Server, &tool.Request); err != nil {
		return nil, err
	}
	if err := d.logins(op, parameters, options, ownSecret, tool); err != nil {
		return nil, err
	}
	inputs, err := d.arguments(op, parameters, tool)
	if err != nil {
		return nil, err
	}
	if err := d.response(op, tool); err != nil {
		return nil, err
	}
	if err := d.fitInput(inputs, cmp.Or(options.MaxTokens, DefaultMaxTokens), tool); err != nil {
		return nil, err
	}
	tool.SampleInput = d.sampleInput(inputs, tool.Input)
	return tool, nil
}

func (op *Operation) description() string {
	const most = 1000 // some providers refuse more than 1,024 characters
	text := prose(op.value.Get("description").Str())
	if summary := strings.TrimSuffix(op.Summary, "."); summary != "" && !strings.HasPrefix(text, summary) {
		text = strings.TrimSpace(summary + ". " + text)
	}
	text = cmp.Or(text, "Calls "+op.Method+" "+prose(op.Path)+".")
	if op.value.Get("deprecated").IsTrue() {
		text = "Deprecated. " + text
	}
	return shorten(text, most)
}

// changeVerbs start the name of an operation that changes something, whatever its method says.
var changeVerbs = strings.Fields(`accept activate add approve cancel clear confirm create deactivate disable enable execute insert invite login logout
	move publish reject rename reset restart revoke run save send set start stop submit subscribe toggle transfer trigger unsubscribe update upload`)

var deleteVerbs = []string{"delete", "destroy", "drop", "purge", "remove"}

// Effect returns "read", "write" or "delete". A GET counts as a read only if neither its name nor the end of its path says otherwise.
func (op *Operation) Effect() string {
	var verbs []string
	for _, name := range []string{op.ID, op.Path} {
		if words := Words(name[strings.LastIndexAny(name, "/.:")+1:]); len(words) > 0 && !strings.HasSuffix(name, "}") {
			verbs = append(verbs, words[0])
		}
	}
	hasAny := func(list []string) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return slices.Contains(list, verb) })
	}
	switch {
	case op.Method == http.MethodDelete || hasAny(deleteVerbs):
		return "delete"
	case op.Method != http.MethodGet && op.Method != http.MethodHead && op.Method != http.MethodOptions, hasAny(changeVerbs):
		return "write"
	default:
		return "read"
	}
}

// response finds the first successful answer, and refuses an operation whose answers are never text.
func (d *Document) response(op *Operation, tool *Tool) error {
	responses := d.expect(op.value.Get("responses"), document.Object, `"responses"`)
	tool.SampleStatus = 200
	listed := responses.Members()
	i := slices.IndexFunc(listed, func(response *document.Value) bool { return strings.HasPrefix(response.Key, "2") })
	if i < 0 {
		return nil
	}
	_, _ = fmt.Sscanf(strings.ReplaceAll(strings.ToUpper(listed[i].Key), "X", "0"), "%d", &tool.SampleStatus) // it stays 200 otherwise
	if tool.SampleStatus < 200 || tool.SampleStatus > 299 {
		tool.SampleStatus = 200
	}
	offered := d.responseMedia(op, d.object(listed[i], "a response"))
	if len(offered) == 0 {
		return nil
	}
	best := slices.MinFunc(offered, func(a, b media) int { return cmp.Compare(a.answerRank(), b.answerRank()) })
	if best.answerRank() == unusable {
		return errors.New("it answers with " + diag.Quote(best.name) + ", and a handler can read only a whole text")
	}
	if !strings.Contains(best.name, "*") {
		tool.Request.Accept = best.name
	}
	if best.isJSON() || best.name == "*/*" {
		tool.answer = best.schema
	}
	if op.Method != http.MethodHead && tool.SampleStatus != 204 && tool.SampleStatus != 205 {
		tool.SampleAnswer = d.sampleAnswer(best, tool.answer)
	}
	return nil
}

func (d *Document) responseMedia(op *Operation, response *document.Value) (offered []media) {
	if !d.isSwagger {
		return d.content(response)
	}
	if response.Get("schema") == nil && response.Get("examples") == nil {
		return nil
	}
	for _, name := range d.swaggerTypes(op, "produces") {
		offered = append(offered, media{name: mediaName(name), schema: response.Get("schema"), example: response.Get("examples", name)})
	}
	return offered
}

func (d *Document) swaggerTypes(op *Operation, key string) []string {
	if names := cmp.Or(op.value.Get(key), d.root.Get(key)).Strings(); len(names) > 0 {
		return names
	}
	return []string{"application/json"}
}

// prose makes a description one line, without the addresses of its links, hidden characters or anything shaped like a token.
func prose(text string) string {
	text = markdownLink().ReplaceAllString(text[:min(len(text), 8000)], "$1")
	return secret.MaskTokens(strings.Join(strings.Fields(strings.Map(visible, strings.ToValidUTF8(text, ""))), " "))
}
