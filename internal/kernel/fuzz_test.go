package kernel

import (
	"io"
	"path/filepath"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

var fuzzedFiles = []string{NPMManifest, "tools/echo.json", "workflows/digest.json", "skills/greet/SKILL.md"}

func fuzzedPackage(t testing.TB) string {
	return testenv.Dir(t, map[string]string{fuzzedFiles[0]: `{"name": "demo"}`, fuzzedFiles[1]: toolText("", ""), fuzzedFiles[2]: "{}", fuzzedFiles[3]: ""})
}

// loadAnything demands that, whatever one file holds, each finding has a place, a hint, and a message fit for a terminal.
func loadAnything(t *testing.T, dir, file, text string, trust Trust) {
	pkg, err := Load(t.Context(), vfs.New(vfs.Overlay{filepath.Join(dir, file): text}), dir, trust)
	if err != nil {
		t.Fatal(err)
	}
	inspection, findings := pkg.Inspect(pkg.Partial())
	if err := diag.WriteJSON(io.Discard, inspection); err != nil {
		t.Fatal(err)
	}
	for _, finding := range findings {
		if finding.Place.Path() == "" || finding.Hint == "" || diag.Printable(finding.Message+finding.Hint) != finding.Message+finding.Hint {
			t.Fatalf("%s gives %+v", text, finding)
		}
	}
	if file == fuzzedFiles[1] && pkg.Tools[0].CheckArguments([]byte(`{"text": "a"`)) == nil {
		t.Fatalf("%s takes arguments that are not JSON", text)
	}
}

func TestAnyValueMayBeOfAnyType(t *testing.T) {
	dir := fuzzedPackage(t)
	for _, c := range markedCases() {
		for _, file := range fuzzedFiles[:3] {
			text := unmarked(c.files[file])
			for value := range document.All(document.ParseJSON(diag.NewSource(file, text), &diag.List{})) {
				for _, other := range []string{`null`, `""`, `"\u001b"`, `[{}]`, `{}`} {
					loadAnything(t, dir, file, document.Apply(text, value.Replace(other)), c.trust)
				}
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, c := range markedCases() {
		for i, file := range fuzzedFiles {
			if text, ok := c.files[file]; ok && len(text) < 1000 {
				f.Add(uint8(i), uint8(c.trust), unmarked(text))
			}
		}
	}
	dir := fuzzedPackage(f)
	f.Fuzz(func(t *testing.T, file, trust uint8, text string) {
		loadAnything(t, dir, fuzzedFiles[int(file)%len(fuzzedFiles)], text, Trust(trust)%(FirstParty+1))
	})
}
