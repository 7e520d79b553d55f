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
	Old    bool   // it was written a day before the others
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

// And adds more files.
func (e Example) And(more Example) Example {
	return slices.Concat(e, more)
}

// Filled makes the last file long: FillerMark in its text stands for the filler, repeated.
func (e Example) Filled(filler string, times int) Example {
	e = slices.Clone(e)
	e[len(e)-1].Filler, e[len(e)-1].Times = filler, times
	return e
}

// Copied makes many of the last file.
func (e Example) Copied(copies int) Example {
	e = slices.Clone(e)
	e[len(e)-1].Copies = copies
	return e
}

// Aged makes the last file a day older than the others.
func (e Example) Aged() Example {
	e = slices.Clone(e)
	e[len(e)-1].Old = true
	return e
}

// At moves the last file.
func (e Example) At(path string) Example {
	e = slices.Clone(e)
	e[len(e)-1].Path = path
	return e
}

// Replacing changes one part of the last file.
func (e Example) Replacing(old, replacement string) Example {
	e = slices.Clone(e)
	last := &e[len(e)-1]
	last.Text = strings.Replace(last.Text, old, replacement, 1)
	return e
}

// Indent puts a prefix before each line.
func Indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimPrefix(text, "\n"), "\n", "\n"+prefix)
}
