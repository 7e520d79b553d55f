package capability

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// The files of a workspace that other packages name.
const (
	ManifestFile = "capability.json"
	TestingFile  = "testing.json"
)

const (
	promptFile  = "prompt.md"
	toolsFolder = "tools"
)

// sections are the JSON files that each stand for one member of the manifest.
var sections = []struct{ file, key, empty string }{
	{"tools.json", "tools", `[]`},
	{"variables.json", "variables", `[]`},
	{"logic.json", "logic", `[]`},
	{"config-schema.json", "config_schema", `{"type": "object", "properties": {}}`},
	{"constraints.json", "constraints", `{}`},
	{TestingFile, "testing", `{"schema_version": 1, "tools": {}, "scenarios": {}, "implementation_tests": []}`},
}

// workspaceFiles lists the files from which a manifest is assembled, but for its Python.
func workspaceFiles() []string {
	files := []string{ManifestFile, promptFile}
	for _, section := range sections {
		files = append(files, section.file)
	}
	return files
}

// A Workspace is a folder in which a capability is written.
type Workspace struct {
	Dir string
	// Manifest is assembled from the files. Its Value is nil if capability.json cannot be read.
	Manifest Manifest
	// Whole is false if a file could not be read, so that the manifest lacks a part.
	Whole bool
	// Findings have the Overrides applied.
	Findings  diag.List
	Overrides *project.Overrides

	files *vfs.Files
	// unread holds the manifest's members whose files are broken. What they declare is not known.
	unread map[string]bool
}

// Find gives the nearest workspace at or above a folder, given by its absolute path.
func Find(files *vfs.Files, start string) (string, bool) {
	for dir := range vfs.Upwards(start) {
		if files.Present(filepath.Join(dir, ManifestFile)) {
			return dir, true
		}
	}
	return "", false
}

// Overrides reads the overrides for a workspace, a draft or a registry in a folder.
func Overrides(files *vfs.Files, dir string) *project.Overrides {
	return project.OverridesFor(files, dir, "").WithoutFixes()
}

// Load assembles a workspace's manifest and validates it for a scope. It finds what the manifest requires among the others.
func Load(files *vfs.Files, dir string, scope Scope, others Lookup) *Workspace {
	w := &Workspace{Dir: dir, Overrides: Overrides(files, dir), files: files, unread: map[string]bool{}}
	if root := w.readJSON(ManifestFile); w.must().Expect(root, document.Object, ManifestFile) {
		w.Manifest = Manifest{root}
		w.assemble()
		w.Whole = !w.Findings.HasErrors()
		w.checkFileNames()
		w.checkPublishedSlug()
		w.Findings = validate(w.Manifest, scope, others, w.unread, w.Findings)
	}
	w.Findings = w.Overrides.Merge(w.Findings)
	return w
}

func (w *Workspace) must() document.Shape { return document.Under(ruleCapabilityShape, &w.Findings) }

func (w *Workspace) assemble() {
	for _, section := range sections {
		if !w.files.Present(w.path(section.file)) {
			continue
		}
		if value := w.readJSON(section.file); value != nil {
			document.SetMember(w.Manifest.Value, section.key, value)
		} else {
			document.DeleteMember(w.Manifest.Value, section.key)
			w.unread[section.key] = true
		}
	}
	if w.files.Present(w.path(promptFile)) {
		w.inlinePrompt()
	}
	for _, tool := range w.Manifest.Tools() {
		if tool.Kind() == Python {
			w.inlineSource(tool)
			w.checkImports(tool)
		}
	}
}

func (w *Workspace) inlinePrompt() {
	fragment := w.readText(promptFile)
	if fragment == nil {
		return
	}
	if w.Manifest.Get("prompt").Is(document.String) {
		document.DeleteMember(w.Manifest.Value, "prompt")
	}
	if prompt := document.EnsureMember(w.Manifest.Value, "prompt", document.Object); prompt.Is(document.Object) {
		document.SetMember(prompt, "fragment", fragment)
	}
}

func (w *Workspace) inlineSource(tool Tool) {
	name := document.First(tool.Get("config"), "source_file")
	if !w.must().Expect(name, document.String, `"source_file"`) {
		return
	}
	file := path.Clean(strings.ReplaceAll(name.Text, `\`, "/"))
	if !strings.Contains(file, "/") {
		file = path.Join(toolsFolder, file)
	}
	fault := ""
	switch {
	case !filepath.IsLocal(file) || !strings.HasPrefix(file, toolsFolder+"/"):
		fault = "is outside the workspace's tools folder"
	case w.leadsOutside(file):
		fault = "is a link to a file outside the workspace"
	case path.Ext(file) != ".py":
		fault = "is not a Python file"
	case !w.files.Present(w.path(file)):
		fault = "does not exist"
	}
	if fault != "" {
		w.Findings.Add(ruleCapabilitySourceFile.At(name.Place, `the "source_file" %s %s`, name.Describe(), fault).
			WithHint("name an ordinary file as tools/NAME.py").Suggest(name.Text, diag.Nearest(file, w.pythonFiles(), 1)...))
	} else if code := w.readText(file); code != nil {
		document.DeleteMember(tool.Value, "code")
		document.SetMember(tool.Get("config"), "code", code)
		document.DeleteMember(tool.Get("config"), "source_file")
	}
}

func (w *Workspace) pythonFiles() []string {
	entries, _ := w.files.ReadDir(w.path(toolsFolder)) // only for a hint
	var files []string
	for _, entry := range entries {
		if file := path.Join(toolsFolder, entry.Name()); path.Ext(file) == ".py" && !w.leadsOutside(file) {
			files = append(files, file)
		}
	}
	return files
}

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

// identityFile holds the slug under which a workspace was first published.
const identityFile = ".published.json"

// RememberSlug records that the workspace is published, after which its slug may not change.
func (w *Workspace) RememberSlug() error {
	if vfs.Present(w.path(identityFile)) {
		return nil
	}
	return safewrite.Write(w.path(identityFile), identityText(w.Manifest.Slug()), 0o666)
}

func identityText(slug string) []byte {
	return fmt.Appendf(nil, "{\n  \"format\": 1,\n  \"slug\": %s\n}\n", document.QuoteJSON(slug))
}

func (w *Workspace) checkPublishedSlug() {
	if !w.files.Present(w.path(identityFile)) {
		return
	}
	published, slug := w.readJSON(identityFile).Get("slug"), w.Manifest.Get("slug")
	if published.Is(document.String) && slug.Is(document.String) && published.Text != slug.Text {
		w.Findings.Add(ruleCapabilitySlugChanged.At(slug.Place, "the slug is immutable: this workspace was published as %s, not %s", published.Describe(), slug.Describe()).
			WithHint("change it back; or, to start a new capability from these files, delete %s", identityFile))
	}
}

var (
	ruleCapabilitySourceFile = diag.Define(diag.Rule{
		ID: "capability/source-file", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A file to be inlined is missing or lies outside the workspace",
		Explanation: "A Python tool's \"source_file\" is a .py file below tools/. Nothing outside the workspace is read, by a path or through a link.",
		Failing:     example.PythonTool("../total.py"),
		Passing:     example.PythonTool("tools/total.py"),
	})
	ruleCapabilitySlugChanged = diag.Define(diag.Rule{
		ID: "capability/slug-changed", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "The slug differs from the one that was published",
		Explanation: "Drafts refer to a capability by its slug, so it is immutable. The first publish records it in .published.json.",
		Failing:     example.Workspace("").And(example.File(".published.json", `{"format": 1, "slug": "order-status"}`)),
		Passing:     example.Workspace("").And(example.File(".published.json", `{"format": 1, "slug": "orders"}`)),
	})
)

// Name names the capability in a summary.
func (w *Workspace) Name() string {
	return diag.Printable(cmp.Or(diag.Shorten(w.Manifest.Slug(), 64), "the capability"))
}
