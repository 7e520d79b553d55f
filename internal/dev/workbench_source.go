package dev

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox"
	"neuralis/internal/secret"
	"neuralis/internal/vfs"
)

// These bound the source that one outcome carries.
const (
	maxExcerpts        = 40
	excerptLinesAround = 15
	maxExcerptColumns  = 300
)

// An excerpt is the lines around a place, as they were when a call ran. Its JSON is Excerpt in page/api.ts.
type excerpt struct {
	Path  string   `json:"path"`
	First int      `json:"first"` // the number of Lines[0], from 1
	Lines []string `json:"lines"`
}

// readSource returns a file as a round read it. Other files, and dot-names such as .env, are refused.
func readSource(files *vfs.Files, dir, name string) (path, text string, err error) {
	path = filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if !files.HasInput(path) || strings.HasPrefix(filepath.Base(path), ".") {
		return "", "", errors.New("the page shows only files that the build has read, and no dot-names")
	}
	text, err = files.ReadReferenced(path, document.MaxFileSize)
	return filepath.ToSlash(path), strings.TrimPrefix(text, diag.BOM), err
}

// source returns a file as the last round read it, so that its lines are those of the findings.
func (s *snapshot) source(name string) answer {
	if s.files == nil {
		return notFound()
	}
	path, text, err := readSource(s.files, s.dir, name)
	if err != nil {
		return refusal(http.StatusNotFound, "%s is not shown: %v", diag.Quote(name), err)
	}
	return jsonAnswer(map[string]string{"path": path, "text": text})
}

// excerptsOf returns the source of the logs' frames from the build that ran, by "PACKAGE FILE:LINE".
// It starts from the last entry, which has the stack of a failed call.
func excerptsOf(programs *sandbox.Programs, secrets *secret.Masker, logs []logLine) map[string]excerpt {
	excerpts := map[string]excerpt{}
	for _, entry := range slices.Backward(logs) {
		pkg := programs.Package(entry.Package)
		for line := range strings.SplitSeq(entry.Text, "\n") {
			frame, isFrame := compiler.ParseFrame(line)
			key := fmt.Sprintf("%s %s:%d", entry.Package, frame.File, frame.Line)
			if _, known := excerpts[key]; known || !isFrame || pkg == nil || len(excerpts) == maxExcerpts {
				continue
			}
			if path, text, err := readSource(pkg.Files, pkg.Dir, frame.File); err == nil {
				excerpts[key] = newExcerpt(path, text, frame.Line, secrets)
			}
		}
	}
	return excerpts
}

func newExcerpt(path, text string, line int, secrets *secret.Masker) excerpt {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	end := min(line+excerptLinesAround, len(lines))
	start := min(max(line-1-excerptLinesAround, 0), end)
	lines = lines[start:end]
	for i, content := range lines {
		lines[i] = diag.Shorten(secrets.Mask(content), maxExcerptColumns)
	}
	return excerpt{path, start + 1, lines}
}

// shortenAroundFrames cuts a log's text and its stack separately, so that a long message keeps its frames.
func shortenAroundFrames(text string) string {
	var kept []string
	room := map[bool]int{false: maxEntryChars, true: maxEntryChars} // by whether a line is a frame
	for line := range strings.SplitSeq(text, "\n") {
		_, isFrame := compiler.ParseFrame(line)
		if room[isFrame] >= 0 {
			kept = append(kept, diag.Shorten(line, room[isFrame]))
			room[isFrame] -= utf8.RuneCountInString(line) + 1
		}
	}
	return strings.Join(kept, "\n")
}
