package bundle

import (
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/jsast"
)

// origins says where the program's code came from. The zero value finds nothing.
type origins struct {
	sourceMap bundler.SourceMap
	metafile  bundler.Metafile
}

// readOrigins returns the zero value if the run made another program than p, as it does after an edit.
func (p *Program) readOrigins(run *bundler.Run) origins {
	if p.text == nil || !bytes.Equal(outputOf(run, compiler.SourceName), p.output) {
		return origins{}
	}
	return origins{bundler.NewSourceMap(string(p.text), outputOf(run, compiler.SourceName+".map")), bundler.ParseMetafile(run.Metafile)}
}

// FrameAt returns the line and column of an offset in a script.
func FrameAt(script []byte, offset int) compiler.Frame {
	before := script[:offset]
	return compiler.Frame{Line: bytes.Count(before, []byte("\n")) + 1, Column: offset - bytes.LastIndexByte(before, '\n')}
}

func (p *Program) originOf(frame compiler.Frame) (bundler.Origin, bool) {
	if frame.Line > p.lines {
		return bundler.Origin{File: layerName}, true
	}
	origin, ok := p.origins().sourceMap.At(frame.Line, p.plainColumn(frame))
	if file, err := url.PathUnescape(origin.File); err == nil {
		origin.File = file // a source map holds URLs
	}
	return origin, ok
}

// Placer returns a function that finds where the author wrote the byte at an offset of the bundle. That gives false for a
// dependency's code, and for ours. It reads each source once for all its calls, and is not safe for concurrent use.
func (p *Program) Placer() func(offset int) (diag.Place, bool) {
	reporter := bundler.NewReporter(p.files, p.dir)
	text := sync.OnceValue(func() *diag.Source { return diag.NewSource("", string(p.text)) })
	return func(offset int) (diag.Place, bool) {
		line := text().Position(offset).Line
		start, _ := text().Line(line)
		return p.placeOf(reporter, compiler.Frame{Line: line, Column: offset - start + 1})
	}
}

func (p *Program) placeOf(reporter *bundler.Reporter, frame compiler.Frame) (diag.Place, bool) {
	origin, ok := p.originOf(frame)
	if !ok || isOwnFile(origin.File) || bundler.IsDependency(origin.File) {
		return diag.Place{}, false
	}
	source := reporter.Source(origin.File)
	start := origin.Offset(source)
	return source.Span(start, start), true
}

// Locator returns a function that finds the innermost place in a guest's stack that is the author's.
// Unlike Blame, it reads each source once for all its calls. It is not safe for concurrent use.
func (p *Program) Locator() func(stack string) (diag.Place, bool) {
	reporter := bundler.NewReporter(p.files, p.dir)
	return func(stack string) (diag.Place, bool) {
		for line := range strings.SplitSeq(stack, "\n") {
			if frame, ok := compiler.ParseFrame(line); ok && frame.File == compiler.SourceName {
				if place, ok := p.placeOf(reporter, frame); ok {
					return place, true
				}
			}
		}
		return diag.Place{}, false
	}
}

// MapStack rewrites the program's frames in a guest's error to the source, with paths from the package's folder.
// It leaves out the dispatcher's frames.
func (p *Program) MapStack(text string) string {
	reporter := bundler.NewReporter(p.files, p.dir)
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if frame, ok := compiler.ParseFrame(line); ok && frame.File == compiler.SourceName {
			if origin, ok := p.originOf(frame); ok && isOwnFile(origin.File) {
				continue
			} else if ok {
				column := origin.Column + 1
				if origin.Line == 1 && strings.HasPrefix(reporter.Source(origin.File).Text, "\uFEFF") {
					column-- // esbuild counts a BOM
				}
				line = fmt.Sprintf("    at %s (%s:%d:%d)", frame.Function, origin.File, origin.Line, column)
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// A Culprit is the part of the author's code to which a stack leads.
type Culprit struct {
	Place diag.Place
	// Dependency names the installed package whose code was running, if Place is only the import that brought it in.
	Dependency string
	// Handler is true if the dispatcher was registering the file's exports.
	Handler bool
}

// Blame finds the innermost frame that is the author's. It gives false if the stack leads nowhere.
func (p *Program) Blame(frames []compiler.Frame) (Culprit, bool) {
	reporter := bundler.NewReporter(p.files, p.dir)
	var innermostDependency string
	for _, frame := range frames {
		origin, ok := p.originOf(frame)
		switch {
		case !ok:
		case origin.File == entryName && p.entry.fileByLine[origin.Line] != "" && innermostDependency == "":
			return Culprit{Place: reporter.Source(p.entry.fileByLine[origin.Line]).Span(0, 0), Handler: true}, true
		case isOwnFile(origin.File):
		case !bundler.IsDependency(origin.File):
			place, _ := p.placeOf(reporter, frame)
			return Culprit{Place: place, Dependency: bundler.DependencyOf(innermostDependency)}, true
		case innermostDependency == "":
			innermostDependency = origin.File
		}
	}
	if innermostDependency == "" {
		return Culprit{}, false
	}
	name := bundler.DependencyOf(innermostDependency)
	return Culprit{Place: p.importOf(reporter, name), Dependency: name}, true
}

// ImportOf finds the author's import that leads, by the fewest steps, to an installed package.
func (p *Program) ImportOf(dependency string) diag.Place {
	return p.importOf(bundler.NewReporter(p.files, p.dir), dependency)
}

func (p *Program) importOf(reporter *bundler.Reporter, dependency string) diag.Place {
	graph := p.origins().metafile
	files := slices.Sorted(maps.Keys(graph.Inputs))
	leadsThere := map[string]bool{}
	for _, file := range files {
		leadsThere[file] = bundler.DependencyOf(file) == dependency
	}
	for grew := true; grew; {
		grew = false
		for _, file := range files {
			for _, imported := range graph.Inputs[file].Imports {
				if !leadsThere[imported.Path] || leadsThere[file] {
					continue
				}
				if !bundler.IsDependency(file) {
					place, _ := reporter.PlaceOfImport(file, imported.Original)
					return place
				}
				leadsThere[file], grew = true, true
			}
		}
	}
	return diag.InFile(p.dir)
}

// Imports lists the imports that the program is bundled from.
func (p *Program) Imports() []bundler.Import {
	return bundler.NewReporter(p.files, p.dir).Imports(p.origins().metafile)
}

// WithStuckLoop corrects the stack of a program that was interrupted in its top level. The engine notes a frame's
// position only when it makes a call, so a loop that makes none shows as the last call before it, in any file.
func (p *Program) WithStuckLoop(frames []compiler.Frame) []compiler.Frame {
	if len(frames) == 0 || frames[0].Function != loadFunction {
		return frames
	}
	loop, runsNow := 0, false // the offset of the statement's first loop, and whether the statement is one that runs its blocks
	afterFrame := 0
	for range frames[0].Line {
		afterFrame += bytes.IndexByte(p.text[afterFrame:], '\n') + 1
	}
	for token := range jsast.Tokens(p.text) {
		isLoop := token.StartsLine && (token.Is("for") || token.Is("while") || token.Is("do")) && p.text[token.End()] == ' '
		if token.Depth == topDepth && token.StartsLine && !token.Is("}") && p.text[token.Start-1] != ' ' { // a statement starts
			if loop != 0 && token.Start >= afterFrame {
				break
			}
			loop, runsNow = 0, isLoop || token.Is("if") || token.Is("try") || token.Is("switch") || token.Is("{")
		}
		if runsNow && loop == 0 && isLoop {
			loop = token.Start
		}
	}
	if loop == 0 {
		return frames
	}
	return []compiler.Frame{{Function: loadFunction, File: compiler.SourceName, Line: FrameAt(p.text, loop).Line, Column: 1}}
}
