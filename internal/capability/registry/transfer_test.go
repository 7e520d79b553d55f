package registry

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/archive"
	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

func TestASignedArchiveMustStillBeAPack(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	const entry = `{"slug": "a", "definition_id": "id", "version": 1}`
	manifest := archive.File{Path: "a/capability.json", Data: []byte(`{"slug": "a", "name": "A", "tools": [{"kind": "python_sandboxed", "name": "t", "code": "run"}]}`)}
	source := archive.File{Path: "a/tools/t.py", Data: []byte("run")}
	for _, test := range []struct {
		says, metadata string
		files          []archive.File
	}{
		{"upgrade", `{"format": 2}`, []archive.File{manifest, source}},
		{"no capabilities", `{"format": 1}`, []archive.File{manifest, source}},
		{"no such capability", `{"format": 1, "capabilities": [` + entry + `,` + entry + `]}`, []archive.File{manifest, source}},
		{"not the code", `{"format": 1, "capabilities": [` + entry + `]}`, []archive.File{manifest, {Path: source.Path, Data: []byte("other")}}},
		{"belongs to no", `{"format": 1, "capabilities": [` + entry + `]}`, []archive.File{manifest, source, {Path: "stray"}}},
	} {
		var data bytes.Buffer
		path := filepath.Join(t.TempDir(), "pack.tgz")
		if err := errors.Join(archive.Write(&data, archive.Contents{Kind: archiveKind, Metadata: []byte(test.metadata), Files: test.files}, private), os.WriteFile(path, data.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
		_, err := ReadPack(path, []ed25519.PublicKey{public}, capability.Tenant)
		if _, refused := errors.AsType[*archive.Refusal](err); !refused || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%s: %v", test.says, err)
		}
	}
}

func TestTheReviewHidesNothing(t *testing.T) {
	long := strings.Repeat("word ", 5000)
	manifest := document.ParseValue("", []byte(`{"slug": "a", "runtime": "pay", "prompt": "`+long+`\n  Egress\n\u001b[2K\rover\u200b\udb40\udc41"}`))
	review := PackReview(Record{Slug: "a", Manifest: capability.Manifest{Value: manifest}}, nil, diag.Style{})
	for _, want := range []string{long, "\n    |   Egress\n", `\u001b[2K\rover\u{200b}\u{e0041}`, "runtime: pay", "  Egress\n    none\n"} {
		if !strings.Contains(review, want) {
			t.Errorf("the review lacks %.40q", want)
		}
	}
}
