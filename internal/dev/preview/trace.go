package preview

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"neuralis/internal/build/ui"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/secret"
)

const (
	maxErrorReport = 1 << 20
	maxStackFrames = 12
	excerptMargin  = 2 // lines on each side
	maxShownLine   = 200
)

// A trace is a browser's stack, in the author's files. Its JSON is Trace in page/problems.ts.
type trace struct {
	Frames  []string      `json:"frames"`
	Excerpt []excerptLine `json:"excerpt"`
}

type excerptLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Threw  bool   `json:"threw"`
}

// stackFrame matches V8's "at name (url:1:2)" and the other engines' "name@url:1:2".
var stackFrame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:at (?:async )?(?:(.+) \()?|(.*)@)http://[^/]+/_preview/modules/(\d+)/(\S+):(\d+):(\d+)\)?$`)
})

// traceError answers the page's report of an error with its trace, and prints both.
func (s *Preview) traceError(scene *scene, w http.ResponseWriter, r *http.Request) {
	var report struct{ Title, Message, Stack string }
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxErrorReport)).Decode(&report); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	traced := scene.trace(report.Stack)
	lines := []string{s.options.Style.Severity(diag.Error, "preview:") + " " + diag.Printable(diag.Shorten(report.Title+": "+report.Message, 2*maxShownLine))}
	for _, frame := range traced.Frames {
		lines = append(lines, diag.Printable(frame))
	}
	fmt.Fprintln(s.options.Log, strings.Join(lines, "\n    "))
	sendJSON(w, traced)
}

// trace leaves out the frames of React and of the preview.
func (s *scene) trace(stack string) trace {
	traced := trace{Frames: []string{}, Excerpt: []excerptLine{}}
	maps := map[string]bundler.SourceMap{}
	for _, match := range stackFrame().FindAllStringSubmatch(stack, maxStackFrames) {
		index, _ := strconv.Atoi(match[3]) // digits; too many give the largest int
		line, _ := strconv.Atoi(match[5])
		column, _ := strconv.Atoi(match[6])
		if index >= len(s.Modules) {
			continue
		}
		module, output := s.Modules[index], ui.Dir+"/"+match[4]
		place := fmt.Sprintf("%s/%s:%d:%d", module.Name, output, line, column)
		if encoded := module.readable[output+".map"]; encoded != nil {
			if _, parsed := maps[output]; !parsed {
				maps[output] = bundler.NewSourceMap(string(module.readable[output]), encoded)
			}
			origin, ok := maps[output].At(line, column)
			if !ok {
				continue
			}
			file := sourcePath(output, origin.File)
			place = fmt.Sprintf("%s:%d:%d", file, origin.Line, origin.Column+1)
			if len(traced.Excerpt) == 0 && !bundler.IsDependency(file) {
				traced.Excerpt = s.excerpt(file, origin.Line)
			}
		}
		if name := match[1] + match[2]; name != "" {
			place = name + " (" + place + ")"
		}
		traced.Frames = append(traced.Frames, "at "+place)
	}
	return traced
}

// sourcePath turns a map's name for a source, which is a URL relative to the output, into a path from the package.
func sourcePath(output, source string) string {
	if unescaped, err := url.PathUnescape(source); err == nil {
		source = unescaped
	}
	if !strings.HasPrefix(source, "../") {
		return source // one of the builder's own modules
	}
	return path.Join(path.Dir(output), source)
}

func (s *scene) excerpt(file string, line int) []excerptLine {
	lines := []excerptLine{}
	text, _ := s.pkg.Files.ReadReferenced(s.pkg.Abs(file), maxScannedFile) // the builder's own modules are no files
	number := 0
	for content := range strings.Lines(strings.TrimPrefix(text, diag.BOM)) {
		if number++; number >= line-excerptMargin && number <= line+excerptMargin {
			lines = append(lines, excerptLine{number, diag.Shorten(secret.MaskTokens(strings.TrimRight(content, "\r\n")), maxShownLine), number == line})
		}
	}
	return lines
}
