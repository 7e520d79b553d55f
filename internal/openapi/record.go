package openapi

import (
	"encoding/json"
	"fmt"
	"regexp"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// RecordFile is where a package keeps what `add api` wrote, so that --sync can tell that from the author's edits.
const RecordFile = "neuralis.api.json"

const recordVersion = 1

// A Record is the content of RecordFile. It is a stored format: see testdata/record-1.
type Record struct {
	Version int    `json:"version"`
	APIs    []*API `json:"apis"`
}

// An API is one document of a package.
type API struct {
	Document string   `json:"document"`        // relative to the package, with slashes, as all paths here
	Parts    []string `json:"parts,omitempty"` // the files that it refers to
	Folder   string   `json:"folder"`          // of the client, within src/
	Prefix   string   `json:"prefix"`
	Options

	// New operations join if they were asked for in one of these ways.
	All  bool     `json:"all,omitempty"`
	Tags []string `json:"tags,omitempty"`

	Logins  map[string]Login  `json:"logins,omitempty"`
	Written map[string]string `json:"written"` // the digest of each file in Folder, by name
	Tools   []*WrittenTool    `json:"tools"`
}

// A WrittenTool is a tool as it was last written, before any edit.
type WrittenTool struct {
	Operation string  `json:"operation"`
	Name      string  `json:"name"`
	Function  string  `json:"function"` // in the table of operations
	Request   Request `json:"request"`
	File      string  `json:"file"` // tools/NAME.json, on one line
	Test      string  `json:"test"` // a digest, as is Mock
	Mock      string  `json:"mock"`
}

// The names in a record become paths and code, and a record may come with a checkout.
var (
	plainName  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,63}$`) })
	identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z]\w*$`) })
)

// IsPrefix reports whether tools' names can start with the text.
func IsPrefix(text string) bool {
	const longest = 48 // leaves room for a word and a hash
	return text == "" || len(text) <= longest && plainName().MatchString(text)
}

// ReadRecord returns the package's record, or an empty one, and the file's text.
func ReadRecord(pkg *kernel.Package) (*Record, string, error) {
	record := &Record{Version: recordVersion}
	if !pkg.Files.Present(pkg.Abs(RecordFile)) {
		return record, "", nil
	}
	broken := func(format string, args ...any) (*Record, string, error) {
		return nil, "", fmt.Errorf("cannot read %s: %s; restore it from version control", RecordFile, fmt.Sprintf(format, args...))
	}
	var findings diag.List
	root := document.ReadBulkyJSON(pkg.Files, pkg.Abs(RecordFile), &findings)
	if root == nil {
		at, _ := findings[0].Place.Range()
		return broken("%s, at line %d", findings[0].Message, at.Line)
	}
	if version, _ := root.Get("version").Float(); version != recordVersion {
		return nil, "", fmt.Errorf("the version of %s is %s, and this release reads %d; upgrade neuralis", RecordFile, root.Get("version").Describe(), recordVersion)
	}
	if err := json.Unmarshal([]byte(document.Compact(root)), record); err != nil {
		return broken("%v", err)
	}
	for _, api := range record.APIs {
		if api == nil || !plainName().MatchString(api.Folder) || !IsPrefix(api.Prefix) {
			return broken("an API has a malformed folder or prefix")
		}
		for _, tool := range api.Tools {
			if tool == nil || !plainName().MatchString(tool.Name) || !identifier().MatchString(tool.Function) {
				return broken("a tool of %s has a malformed name", diag.Quote(api.Document))
			}
		}
	}
	return record, root.Place.Source.Text, nil
}

// Sources lists the record's own file, and each file of its documents.
func (r *Record) Sources() []string {
	paths := []string{RecordFile}
	for _, api := range r.APIs {
		paths = append(append(paths, api.Document), api.Parts...)
	}
	return paths
}

// Text returns the content of RecordFile.
func (r *Record) Text() string {
	return document.Indent(ValueOf(r)) + "\n"
}

// ValueOf returns the JSON of one of this package's types.
func ValueOf(v any) *document.Value {
	data, _ := json.Marshal(v) // they hold nothing that could fail
	return document.ParseValue("", data)
}
