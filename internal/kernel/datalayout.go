package kernel

import (
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

func (r *reader) readDataLayout(layout *document.Value) {
	must := r.under(ruleManifestDataLayout)
	layout = must.Object(layout)
	must.Closed(layout, "directories", "agentDirectories", "machineWritten")
	for _, key := range []string{"directories", "agentDirectories"} {
		directories := must.Items(layout.Get(key), document.String)
		must.Distinct(directories, "directory")
		for _, directory := range directories {
			r.checkDataDirectory(directory)
		}
	}
	rows := must.Items(layout.Get("machineWritten"), document.Object)
	r.under(ruleManifestDoubtful).Distinct(document.Each(rows, "path"), "path")
	for _, row := range rows {
		must.Closed(row, "path", "class")
		must.OneOf(must.Need(row, "class", `"metrics", "log" or "runtime-text"`), "metrics", "log", "runtime-text")
		switch glob := must.Need(row, "path", `"logs/*.log"`); {
		case !must.Text(glob):
		case !madeOf(glob.Text, alphanumeric+"._*-/"):
			must.Fault(glob.Place, `use letters, digits, ".", "_", "-", "*" and "/"`, "the path %s holds a character that is not allowed", glob.Describe())
		case !isPlainPath(glob.Text):
			must.Fault(glob.Place, `write it from the package's data folder, such as "logs/*.log"`, `the path %s starts with "/", or has an empty, "." or ".." segment`, glob.Describe())
		}
	}
}

// The host writes these names into every agent's prompt. Its exact character set is not public,
// so what could break out of the prompt is an error, and what is merely unusual a warning.
func (r *reader) checkDataDirectory(name *document.Value) {
	const hint = `write one folder's name in letters, digits, ".", "_" and "-"`
	switch text := name.Text; {
	case !isPlainPath(text) || strings.Contains(text, "/") || strings.TrimSpace(text) == "":
		r.under(ruleManifestDataLayout).Fault(name.Place, hint, "the directory %s is not a single path segment", name.Describe())
	case strings.ContainsAny(text, "<>\"`") || strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }):
		r.under(ruleManifestDataLayout).Fault(name.Place, hint, "the directory %s holds markup or a control character", name.Describe())
	case !madeOf(text, alphanumeric+"._-"):
		r.under(ruleManifestDoubtful).Fault(name.Place, hint, "the host may refuse the characters of the directory %s", name.Describe())
	}
}

var ruleManifestDataLayout = diag.Define(diag.Rule{
	ID: "manifest/data-layout", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
	Summary: "dataLayout is malformed",
	Explanation: "The host writes the directories into every agent's prompt, so each is one plain name, listed once. " +
		"A machineWritten row has a glob, relative to the package's data folder, and a class.",
	Failing: example.Manifest(`"dataLayout": {"directories": ["../notes"]}`),
	Passing: example.Manifest(`"dataLayout": {"directories": ["notes"]}`),
})
