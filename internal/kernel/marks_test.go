package kernel

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

// A markedCase is a package whose files hold «rule» just before each thing that must be reported. Nothing else may be.
type markedCase struct {
	trust Trust
	files map[string]string
}

var mark = regexp.MustCompile(`«([a-z0-9/-]+)»`)

func unmarked(text string) string { return mark.ReplaceAllString(text, "") }

func load(t testing.TB, files map[string]string, trust Trust) *Package {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "demo")
	testenv.Write(t, dir, files)
	return loadDir(t, dir, trust)
}

func loadDir(t testing.TB, dir string, trust Trust) *Package {
	t.Helper()
	pkg, err := Load(t.Context(), vfs.Disk, dir, trust)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// run counts lines and columns by itself, so that it tests those that users are shown.
func (c markedCase) run(t *testing.T, restyle func(path, text string) string) {
	t.Helper()
	files := map[string]string{NPMManifest: `{"name": "demo", "neuralis": {}}`}
	var want, got []string
	for path, text := range c.files {
		text = restyle(path, text)
		files[path] = unmarked(text)
		for _, at := range mark.FindAllStringSubmatchIndex(text, -1) {
			lines := strings.Split(strings.TrimPrefix(unmarked(text[:at[0]]), diag.BOM), "\n")
			want = append(want, fmt.Sprintf("%s:%d:%d %s", path, len(lines), 1+utf8.RuneCountInString(lines[len(lines)-1]), text[at[2]:at[3]]))
		}
	}
	pkg := load(t, files, c.trust)
	for _, finding := range pkg.Findings {
		path, _ := filepath.Rel(pkg.Dir, finding.Place.Path())
		at, _ := finding.Place.Range()
		if finding.Hint == "" || strings.Contains(finding.Message+finding.Hint, "%!") {
			t.Errorf("badly worded: %+v", finding)
		}
		if finding.Rule != document.RuleJSONBOM {
			got = append(got, fmt.Sprintf("%s:%d:%d %s", filepath.ToSlash(path), at.Line, at.Column, finding.Rule.ID))
		}
	}
	slices.Sort(want)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("%v\n got %q\nwant %q", c.files, got, want)
	}
}

func TestVerdicts(t *testing.T) {
	for i, c := range markedCases() {
		t.Run(fmt.Sprint(i), func(t *testing.T) { c.run(t, func(_, text string) string { return text }) })
	}
}

var jsonToken = regexp.MustCompile(`"(\\.|[^"\\])*"|[,:\[{]`)

func TestPositionsFollowTheTextInAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 5 {
		for _, c := range markedCases() {
			c.run(t, func(path, text string) string {
				if strings.HasPrefix(text, "«file/") || strings.HasPrefix(text, "«tool/name") || strings.HasPrefix(text, "«markdown/skill-file") {
					return text // about the file as a whole
				}
				if strings.HasSuffix(path, ".json") {
					text = jsonToken.ReplaceAllStringFunc(text, func(token string) string {
						if token == `"Text."` {
							return `"` + strings.Repeat(pick("é", "語", "😀", "e\u0301", `\u00e9`, `\n`), 1+random.IntN(600)) + `."`
						}
						return token + pick("", "", " ", "\t", "\n", "\n\n\t\t")
					})
				}
				return pick("", diag.BOM) + strings.ReplaceAll(text, "\n", pick("\n", "\r\n"))
			})
		}
	}
}
