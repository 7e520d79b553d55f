package diag

import (
	"slices"
	"strconv"
	"strings"
)

// An Example is the files of a small package.
type Example []ExampleFile

// An ExampleFile is a text, a text too long to print, or a link.
type ExampleFile struct {
	Path string
	Text string
	// Filler is written Times times in place of FillerMark in Text.
	Filler string
	Times  int
	Link   string // the target, if the file is a symbolic link
	Copies int    // the file stands for this many, with a number in place of CopyMark in Path
}

// CopyMark stands for the number in the path of an ExampleFile that has copies.
const CopyMark = "NUMBER"

// Paths lists the path of each copy of the file.
func (f ExampleFile) Paths() []string {
	paths := make([]string, max(f.Copies, 1))
	for i := range paths {
		paths[i] = strings.Replace(f.Path, CopyMark, strconv.Itoa(i+1), 1)
	}
	return paths
}

// FillerMark stands for the filler in the text of an ExampleFile.
const FillerMark = "<…>"

// Content is the whole text of the file.
func (f ExampleFile) Content() string {
	return strings.ReplaceAll(f.Text, FillerMark, strings.Repeat(f.Filler, f.Times))
}

func (e Example) and(more Example) Example {
	return slices.Concat(e, more)
}

// filled makes the last file long: FillerMark in its text stands for the filler, repeated.
func (e Example) filled(filler string, times int) Example {
	e = slices.Clone(e)
	e[len(e)-1].Filler, e[len(e)-1].Times = filler, times
	return e
}

// copied makes many of the last file.
func (e Example) copied(copies int) Example {
	e = slices.Clone(e)
	e[len(e)-1].Copies = copies
	return e
}

// at moves the last file.
func (e Example) at(path string) Example {
	e = slices.Clone(e)
	e[len(e)-1].Path = path
	return e
}

func file(path, text string) Example {
	return Example{{Path: path, Text: strings.TrimPrefix(text, "\n")}}
}

func link(path, target string) Example {
	return Example{{Path: path, Link: target}}
}

// manifest is a package.json whose "neuralis" object has the given members.
func manifest(members string) Example {
	return file("package.json", "{\n  \"name\": \"demo\",\n  \"neuralis\": {\n"+indent(members, "    ")+"\n  }\n}")
}

// tool is a valid tools/echo.json with more members at its root and in "x-neuralis". Either may be empty.
func tool(root, extension string) Example {
	if root != "" {
		root = indent(root, "  ") + ",\n"
	}
	if extension != "" {
		extension = ",\n" + indent(extension, "    ")
	}
	return file("tools/echo.json", `{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "echo", "description": "Repeats a text.",
  "type": "object", "additionalProperties": false,
`+root+`  "x-neuralis": {
    "operation": "demo.echo", "transport": "embedded",
    "annotations": {"category": "read"}`+extension+`
  }
}`)
}

// replacing changes one part of the last file.
func (e Example) replacing(old, replacement string) Example {
	e = slices.Clone(e)
	last := &e[len(e)-1]
	last.Text = strings.Replace(last.Text, old, replacement, 1)
	return e
}

func indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimPrefix(text, "\n"), "\n", "\n"+prefix)
}
