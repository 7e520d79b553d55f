package capability

import (
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

func (w *Workspace) path(file string) string { return filepath.Join(w.Dir, filepath.FromSlash(file)) }

// leadsOutside is false of a broken link, which is reported when it is read.
func (w *Workspace) leadsOutside(file string) bool {
	return !vfs.Within(vfs.RealPath(w.Dir), vfs.RealPath(w.path(file))) && w.files.Exists(w.path(file))
}

func (w *Workspace) read(file string) *diag.Source {
	if w.leadsOutside(file) {
		w.Findings.Add(ruleCapabilitySourceFile.At(diag.InFile(w.path(file)), "this is a link to a file outside the workspace").
			WithHint("copy the file in: only what lies in the workspace is published"))
		return nil
	}
	return document.Read(w.files, w.path(file), &w.Findings)
}

func (w *Workspace) readJSON(file string) *document.Value {
	source := w.read(file)
	if source == nil {
		return nil
	}
	return ParseJSON(source, &w.Findings)
}

// ParseJSON is document.ParseJSON for a file that the host never reads, where a BOM does no harm.
func ParseJSON(source *diag.Source, findings *diag.List) *document.Value {
	value := document.ParseJSON(source, findings)
	*findings = slices.DeleteFunc(*findings, func(f diag.Finding) bool { return f.Rule == document.RuleJSONBOM })
	return value
}

// readText gives a file as a string value. A BOM and CRLF go, so that a checkout on Windows is not a new version.
func (w *Workspace) readText(file string) *document.Value {
	source := w.read(file)
	if source == nil {
		return nil
	}
	text := document.NewString(strings.ToValidUTF8(strings.ReplaceAll(strings.TrimPrefix(source.Text, diag.BOM), "\r\n", "\n"), "\uFFFD"))
	text.Place = source.Span(0, len(source.Text))
	return text
}
