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
	"neuralis/internal/kernel"
	"neuralis/internal/secret"
)

const (
	maxErrorReport = 1 << 20
	maxStackDepth  = 200 // that is read
	maxStackFrames = 12  // that are shown
	excerptMargin  = 2   // lines on each side
	maxShownLine   = 200
)

// A trace is a browser's stack, in the author's files. Its JSON is Trace in page/problems.ts.
type trace struct {
	Frames  []string      `json:"frames,omitempty"`
	Excerpt []excerptLine `json:"excerpt,omitempty"`
}

type excerptLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Threw  bool   `json:"threw"`
}

// stackFrame matches V8's "at name (url:1:2)" and the other engines' "name@url:1:2", for a module's or a frame's file.
var stackFrame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:at (?:async )?(?:(.+) \()?|(.*)@)http://[^/]+/_preview/(modules|frames|assets)/(\w+)/(\S+):(\d+):(\d+)\)?$`)
})

// traceError answers the page's report of an error with its trace, and prints both.
func (s *Preview) traceError(scene *scene, w http.ResponseWriter, r *http.Request) {
	var report struct {
		Build, Title, Message string
		IsWarning             bool
		Stacks                []string // the likeliest first
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxErrorReport)).Decode(&report); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	traced := trace{Frames: []string{"in an earlier build"}}
	if report.Build == scene.Build {
		traced = scene.bestTrace(report.Stacks)
	}
	severity := diag.Error
	if report.IsWarning {
		severity = diag.Warning
	}
	summary := diag.Shorten(secret.MaskTokens(report.Title+": "+report.Message), 2*maxShownLine)
	lines := []string{s.options.Style.Severity(severity, "preview:") + " " + diag.Printable(summary)}
	for _, frame := range traced.Frames {
		lines = append(lines, diag.Printable(frame))
	}
	fmt.Fprintln(s.options.Log, strings.Join(lines, "\n    "))
	sendJSON(w, traced)
}

// bestTrace traces the first stack that reaches a file of the author's, or else the first that has any frame.
func (s *scene) bestTrace(stacks []string) (best trace) {
	for _, stack := range stacks {
		traced := s.trace(stack)
		if len(traced.Excerpt) > 0 {
			return traced
		}
		if len(best.Frames) == 0 {
			best = traced
		}
	}
	return best
}

// A place is where a frame of a stack lies.
type place struct {
	file         string
	line, column int    // from 1; the column is 0 if it is unknown
	text         string // of the file as it ran; "" unless it is the author's
}

func (p place) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d:%d", p.file, p.line, p.column), ":0")
}

// trace leaves out the frames of React and of the preview, and those of libraries that would crowd out the author's.
func (s *scene) trace(stack string) (traced trace) {
	maps := map[string]bundler.SourceMap{}
	for _, match := range stackFrame().FindAllStringSubmatch(stack, maxStackDepth) {
		name, kind, key := match[1]+match[2], match[3], match[4]
		at := place{file: match[5]}
		at.line, _ = strconv.Atoi(match[6]) // digits; too many give the largest int
		at.column, _ = strconv.Atoi(match[7])
		var found bool
		if kind == "modules" {
			at, found = s.placeInModule(key, at, maps)
		} else {
			at, found = s.placeInFrame(key, at)
		}
		isCrowding := at.text == "" && len(traced.Excerpt) == 0 && len(traced.Frames) >= maxStackFrames/2
		if !found || isCrowding || len(traced.Frames) == maxStackFrames {
			continue
		}
		if len(traced.Excerpt) == 0 {
			traced.Excerpt = excerpt(at.text, at.line)
		}
		if name == "" {
			traced.Frames = append(traced.Frames, fmt.Sprint("at ", at))
		} else {
			traced.Frames = append(traced.Frames, fmt.Sprintf("at %s (%s)", name, at))
		}
	}
	return traced
}

// placeInModule maps a place in a module's output to its source.
func (s *scene) placeInModule(index string, at place, maps map[string]bundler.SourceMap) (place, bool) {
	module, output := itemAt(s.Modules, index), ui.Dir+"/"+at.file
	if module == nil {
		return at, false
	}
	encoded := module.readable[output+".map"]
	if encoded == nil {
		at.file = module.Name + "/" + output
		return at, true
	}
	if _, parsed := maps[output]; !parsed {
		maps[output] = bundler.NewSourceMap(string(module.readable[output]), encoded)
	}
	origin, ok := maps[output].At(at.line, at.column)
	at = place{file: sourcePath(output, origin.File), line: origin.Line, column: origin.Column + 1}
	if strings.HasPrefix(origin.File, "../") && !bundler.IsDependency(at.file) {
		at.text = maps[output].Text(origin.File)
	}
	return at, ok
}

// placeInFrame names a frame's file by its path in the package. The key is a surface's index or an opening's secret.
func (s *scene) placeInFrame(key string, at place) (place, bool) {
	var declared *kernel.Surface
	stored, _ := s.openings.Load(key)
	if opened, ok := stored.(*opening); ok {
		declared = opened.surface
	} else if shown := itemAt(s.surfaces, key); shown != nil {
		declared, at.column = shown.declared, 0 // the preview adds to the page's lines
	}
	address, err := url.Parse(at.file)
	if declared == nil || err != nil {
		return at, false
	}
	folder, name, _ := strings.Cut(address.Path, "/")
	at.file = rootOf(declared, folder) + "/" + name
	stored, _ = s.framed.Load(at.file)
	content, ok := stored.([]byte)
	at.text = string(content)
	return at, ok
}

// sourcePath turns a map's name for a source, which is a URL relative to the output, into a path from the package.
func sourcePath(output, source string) string {
	if unescaped, err := url.PathUnescape(source); err == nil {
		source = unescaped
	}
	if start := strings.LastIndex(source, "node_modules/"); start >= 0 {
		return source[start:] // wherever a link or a store keeps it
	}
	if !strings.HasPrefix(source, "../") {
		return source // one of the builder's own modules
	}
	return path.Join(path.Dir(output), source)
}

func excerpt(text string, line int) (lines []excerptLine) {
	number := 0
	for content := range strings.Lines(strings.TrimPrefix(text, diag.BOM)) {
		if number++; number >= line-excerptMargin && number <= line+excerptMargin {
			lines = append(lines, excerptLine{number, diag.Shorten(secret.MaskTokens(strings.TrimRight(content, "\r\n")), maxShownLine), number == line})
		}
	}
	return lines
}
