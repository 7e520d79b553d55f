package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// firstVersion is for content that has no version of its own.
const firstVersion = "0.1.0"

// An Adoption is a package that was made of what a folder held.
type Adoption struct {
	Changes
	Package  *kernel.Package
	Findings diag.List // those of `check`
}

// Adopt makes a package of a plugin, a folder of skills or one skill. It writes package.json, or adds one key to it, and no other file.
// An empty id is derived from the content's own name.
func Adopt(ctx context.Context, dir, id string) (*Adoption, error) {
	if id != "" && !isFreeID(id) {
		return nil, fmt.Errorf("%s cannot be a package's id; %s would pass", diag.Quote(id), diag.Quote(IDFor(id)))
	}
	before, err := kernel.Load(ctx, vfs.New(nil), dir, kernel.Declared)
	if err != nil {
		return nil, err
	}
	if kernel.HasManifest(before.Files, before.Dir) {
		return nil, fmt.Errorf("%s has a Neuralis manifest already, and init never overwrites; `neuralis check` lists what a host will not use", dir)
	}
	if before.NPM == nil && vfs.Present(before.Abs(kernel.NPMManifest)) {
		return nil, &BrokenError{before.Findings}
	}
	plugin, err := readPlugin(before)
	if err == nil && plugin == nil {
		err = requireContent(before)
	}
	if err != nil {
		return nil, err
	}
	adoption := &Adoption{}
	_, npm := openManifests(before)
	if adoption.describe(npm, before, plugin, id); npm.err != nil {
		return nil, npm.err
	}
	// Judged before it is written, so that a refusal leaves the folder as it was.
	target := before.Abs(npm.file)
	after, err := project.Load(ctx, vfs.New(vfs.Overlay{target: npm.text}), before.Dir, project.Options{})
	if err != nil {
		return nil, err
	}
	if faults := errorsIn(after.Package, npm.file); len(faults) > 0 {
		return nil, &BrokenError{faults}
	}
	if adoption.Findings, err = lint.Package(ctx, after); err != nil {
		return nil, err
	}
	adoption.Package = after.Package
	adoption.noteLost(before)
	if npm.original == "" {
		adoption.Created = []string{npm.file}
		return adoption, safewrite.Create(target, []byte(npm.text), 0o644)
	}
	adoption.Edited = []string{npm.file}
	return adoption, safewrite.WriteWithin(before.Dir, target, []byte(npm.text), 0o644)
}

// readPlugin returns the members of a folder's plugin manifests, each from the first that has it, or nil if there is no such file.
func readPlugin(pkg *kernel.Package) (*document.Value, error) {
	var plugin *document.Value
	for _, name := range lint.PluginManifests {
		if !pkg.Files.ReallyWithin(pkg.Dir, pkg.Abs(name)) {
			continue
		}
		var findings diag.List
		manifest := document.ReadJSON(pkg.Files, pkg.Abs(name), &findings)
		if findings.HasErrors() {
			return nil, &BrokenError{findings}
		} else if !manifest.Is(document.Object) {
			return nil, fmt.Errorf(`%s holds %s; a plugin's manifest is an object, such as {"name": "notes"}`, pkg.Abs(name), manifest.Describe())
		}
		plugin = cmp.Or(plugin, document.NewObject())
		for _, member := range manifest.MembersExcept(plugin.Keys()...) {
			document.SetMember(plugin, member.Key, member)
		}
	}
	return plugin, nil
}

// requireContent refuses a folder that is no plugin, and holds either nothing for a host or plugins that have names of their own.
func requireContent(pkg *kernel.Package) error {
	var held []string
	for _, group := range pkg.Groups {
		if group.Rule == "manifest" && group.Root != "." {
			held = append(held, diag.Printable(group.Root))
		}
	}
	if len(held) > 0 && !project.HasContributions(pkg.Files, pkg.Dir) {
		return fmt.Errorf("the folder is no plugin, but holds %s; adopt each in its own folder:\n  %s", diag.Count(len(held), "plugin"), strings.Join(held, "\n  "))
	}
	if len(contributionsOf(pkg))+len(pkg.Dropped) == 0 {
		return fmt.Errorf("%s holds no plugin, skill, agent or rule to adopt; `neuralis init --template empty` starts a package without any", pkg.Dir)
	}
	return nil
}

func contributionsOf(pkg *kernel.Package) []*kernel.Markdown {
	return slices.Concat(pkg.Skills, pkg.Agents, pkg.Rules, pkg.Instructions, pkg.Docs, pkg.Unmapped)
}

// describe writes the manifest. The plugin, or the skill at the root, knows its own name and version better than npm's fields do.
func (a *Adoption) describe(npm *manifest, pkg *kernel.Package, own *document.Value, id string) {
	if i := slices.IndexFunc(pkg.Skills, func(skill *kernel.Markdown) bool { return skill.Path == "SKILL.md" }); own == nil && i >= 0 {
		own = pkg.Skills[i].Frontmatter
	}
	name := cmp.Or(strings.TrimSpace(own.Get("name").Str()), pkg.NPM.Get("name").Str(), strings.ToValidUTF8(filepath.Base(pkg.Dir), ""))
	if id == "" && isFreeID(name) && !strings.HasPrefix(name, "@neuralis/") {
		id = name
	} else if id == "" {
		id = IDFor(name)
		a.Notes = append(a.Notes, fmt.Sprintf("the id is %s, since %s cannot be one", diag.Quote(id), diag.Quote(name)))
	}
	version := pkg.NPM.Get("version").Str()
	if written := cmp.Or(own.Get("version"), own.Get("metadata", "version")); written.Str() != "" || written.Is(document.Number) {
		version = written.Text
	} else if version == "" {
		version = firstVersion
		a.Notes = append(a.Notes, "it had no version, and starts at "+firstVersion)
	}

	root, definition := document.NewObject(), document.NewObject()
	document.SetMember(root, "name", document.NewString(id))
	document.SetMember(definition, "id", document.NewString(id))
	document.SetMember(definition, "name", document.NewString(cmp.Or(own.Get("displayName").Str(), own.Get("interface", "displayName").Str(), name)))
	shared := root // takes the keys that npm and the host have in common
	if npm.original != "" {
		shared = definition
	}
	for _, field := range [][2]string{{"version", version}, {"description", own.Get("description").Prose()}} {
		if key, text := field[0], field[1]; text != "" && text != pkg.NPM.Get(key).Str() {
			document.SetMember(shared, key, document.NewString(text))
		}
	}
	copyCredits(definition, own)
	if npm.original != "" {
		npm.set(document.Compact(definition))
		return
	}
	// There is no "type": with "module", Node could no longer run the content's CommonJS scripts.
	document.SetMember(root, "private", document.NewBool(true))
	document.SetMember(root, "neuralis", definition)
	npm.text = document.Indent(root) + "\n"
}

// copyCredits gives a plugin's metadata the keys and shapes that the host reads.
func copyCredits(definition, own *document.Value) {
	for _, key := range []string{"license", "homepage", "repository"} {
		if text := cmp.Or(own.Get(key).Str(), own.Get(key, "url").Str()); text != "" {
			document.SetMember(definition, key, document.NewString(text))
		}
	}
	if author := cmp.Or(own.Get("author").Str(), own.Get("author", "name").Str()); author != "" {
		document.SetMember(definition, "authors", document.NewArray(document.NewString(author)))
	}
	if keywords := own.Get("keywords"); len(keywords.Items()) > 0 && len(keywords.Strings()) == len(keywords.Items()) {
		document.SetMember(definition, "tags", keywords)
	}
}

// noteLost names the content in folders that hold only code once there is a manifest.
func (a *Adoption) noteLost(before *kernel.Package) {
	kept := map[string]bool{}
	for _, file := range contributionsOf(a.Package) {
		kept[file.Path] = true
	}
	for _, file := range contributionsOf(before) {
		if folder, _, _ := strings.Cut(file.Path, "/"); !kept[file.Path] {
			a.Notes = append(a.Notes, fmt.Sprintf("%s does not load, since a package's %s/ is not searched for content; move it out of there", file.Path, folder))
		}
	}
}
