package bundle

// extism-js keeps the text of each function in its module, so code costs its length once more for each function
// around it. The script for a host therefore has no function around the whole, and only the author's code is not minified.

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/jsast"
)

// Shipped is a program as a host's builder gets it. The script needs the scope of a CommonJS file.
type Shipped struct {
	Script []byte
	// ByDependency has the bytes of the script that each installed package takes.
	ByDependency map[string]int
	AuthorsBytes int
	// FunctionBytes is the sum of the lengths of all its functions, in strings that it evaluates too.
	FunctionBytes int
	// KeptShare is how much of Source is left, before it is minified, once the unread exports are dropped.
	KeptShare float64
}

// Shipped returns Script in the form that makes the smallest module on a host. It may fetch pinned packages.
func (p *Program) Shipped(ctx context.Context) (Shipped, error) {
	statements, err := layer.For(ctx, p.outline(ctx, p.cuts()).stages()...)
	if err != nil {
		return Shipped{}, err
	}
	parts := p.withoutUnreadExports().outline(ctx, nil)
	shipped := Shipped{ByDependency: map[string]int{}, KeptShare: float64(len(parts.text)) / float64(len(p.text))}
	var code, sloppy []byte
	for i, file := range parts.minifyOthers() {
		name := parts.sections[i].name
		if len(bytes.TrimSpace(file.strict)) == 0 {
			continue
		} else if name != "" {
			code = fmt.Appendf(code, "// %s\n", name)
		}
		code, sloppy = append(code, file.strict...), append(sloppy, file.sloppy...)
		if dependency := bundler.DependencyOf(name); dependency != "" {
			shipped.ByDependency[dependency] += len(file.strict) + len(file.sloppy)
		} else if parts.sections[i].isAuthors() {
			shipped.AuthorsBytes += len(file.strict) + len(file.sloppy)
		}
	}
	if p.isDeferred {
		code = deferLoading(slices.Concat([]byte(scopeStart+"\n"), code, []byte(scopeEnd+"\n")))
	}
	// As a string, the layer has a scope without a function, and a host's bundler leaves it minified.
	credits, install := statements.CutCredits()
	install = minified(`function _(){"use strict";`, install, "}\n", true)
	shipped.Script = fmt.Appendf(nil, "\"use strict\";\n// The globals that the code uses.\n%s%s", credits, install.Through(evaluated))
	hidden := globalsIn(install)
	if sloppy != nil {
		shipped.Script = fmt.Appendf(shipped.Script, "// The files that cannot run in strict mode.\nvar %s = %s;\n", sloppyList, evaluated(fmt.Appendf(nil, "[\n%s]", sloppy)))
	}
	for _, file := range parts.sloppy {
		hidden = append(hidden, file.globals...)
	}
	shipped.Script = slices.Concat(shipped.Script, code, reserved(hidden))
	shipped.FunctionBytes = jsast.FunctionBytes(code) + jsast.FunctionBytes(sloppy) + jsast.FunctionBytes(install)
	return shipped, nil
}

// A shippedFile is a section's statements, and its entry in the list of sloppy files if it has one.
type shippedFile struct{ strict, sloppy []byte }

// minifyOthers returns each section, minified unless it is the author's.
func (o outline) minifyOthers() []shippedFile {
	files := make([]shippedFile, len(o.sections))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	sloppyCount := 0
	for i, section := range o.sections {
		file := &files[i]
		file.strict = o.text[section.start:section.end]
		if sloppyCount < len(o.sloppy) && o.sloppy[sloppyCount].section == section {
			getter, function := o.sloppy[sloppyCount].apart(o.text, sloppyCount)
			file.strict, file.sloppy = slices.Concat(o.text[section.start:section.label], getter, o.text[section.wrapperEnd:section.end]), function
			sloppyCount++
		}
		_, file.strict, _ = bytes.Cut(file.strict, []byte("\n")) // the comment with its name
		group.Go(func() error {
			if !section.isAuthors() {
				file.strict = minifiedFile(`"use strict";`, file.strict, "")
			}
			if file.sloppy != nil && !section.isAuthors() {
				file.sloppy = minifiedFile("_=", file.sloppy, ";\n")
			}
			if file.sloppy != nil {
				file.sloppy = append(file.sloppy, ",\n"...)
			}
			return nil
		})
	}
	_ = group.Wait() // none fails
	return files
}

// reserved names the globals that strings use. A host's bundler cannot see into those, and could give its own variables such a name.
func reserved(globals []string) []byte {
	globals = slices.DeleteFunc(globals, func(name string) bool { return slices.Contains(notForStrictCode, name) })
	slices.Sort(globals)
	return fmt.Appendf(nil, "// Keeps a bundler from reusing these names.\nvoid (() => [%s]);\n", strings.Join(slices.Compact(globals), ", "))
}

// notForStrictCode are the names that strict code, or a bundler, does not take for plain variables.
var notForStrictCode = strings.Fields("arguments await eval implements interface let package private protected public require static yield")

// globalsIn lists the variables that some statements use and do not declare.
func globalsIn(statements []byte) []string {
	found := namesIn(statements)
	if found.Guessed { // the list would have every word
		return nil
	}
	return slices.DeleteFunc(found.Used, func(name string) bool { return slices.Contains(found.Declared, name) })
}
