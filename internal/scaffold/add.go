package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/openapi/generate"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// Kinds names what can be added to a package by a name. A Part may also be of the kind "api".
var Kinds = []string{"tool", "route", "secret", "skill", "workflow", "widget", "card"}

// A Part is something to add.
type Part struct {
	Kind, Name  string
	Description string // may be empty

	Match   []string // the tools whose results a card draws
	Secrets []string // the secrets that its code reads; those that the package lacks are added with it

	API generate.Request // for the kind "api"

	// The rest is for a tool.
	Category   string       // its risk; may be empty
	From       *diag.Source // an MCP tools/list answer to convert it from; may be nil
	FromName   string       // its name there, if that is not Name
	SchemaOnly bool
	all        *toolImport // set by AddAllTools
}

// A BrokenError holds the errors that keep a part from being added: those of the manifest, or those that it would bring.
type BrokenError struct {
	Findings diag.List
}

func (e *BrokenError) Error() string {
	return "nothing was added: " + e.Findings[0].Message
}

// Add writes a part's files and edits the manifest: all of that, or none.
func Add(ctx context.Context, dir string, part Part) (Changes, error) {
	// A part that is refused at once leaves not even the lock behind.
	p, err := planPart(ctx, dir, part)
	wasCutShort := vfs.Present(filepath.Join(dir, journalFile))
	if err != nil && !wasCutShort {
		return Changes{}, err
	}
	unlock, err := safewrite.LockWithin(ctx, dir, filepath.Join(dir, ".neuralis", "add.lock"))
	if err != nil {
		return Changes{}, err
	}
	defer unlock()
	if err := undoUnfinished(dir); err != nil {
		return Changes{}, fmt.Errorf("cannot undo an earlier add that was cut short: %w", err)
	}
	if wasCutShort || !p.isCurrentAPI() {
		if p, err = planPart(ctx, dir, part); err != nil {
			return Changes{}, err
		}
	}
	wasFresh := distState(ctx, dir) == build.Fresh
	changes, err := p.apply(ctx)
	if err == nil && wasFresh && distState(ctx, dir) == build.Stale {
		changes.Notes = append(changes.Notes, "dist/ is now stale; run `neuralis build`")
	}
	return changes, err
}

func distState(ctx context.Context, dir string) build.Freshness {
	pkg, err := project.Load(ctx, vfs.New(nil), dir, project.Options{})
	if err != nil {
		return build.Missing // adding the part reports the error
	}
	state, _ := build.State(ctx, pkg)
	return state
}

// A plan is what adding a part will write.
type plan struct {
	Part
	pkg       *kernel.Package
	prefix    string
	manifest  *manifest
	npm       *manifest // holds "files"; mostly the same as manifest
	files     []safewrite.File
	edits     map[string]edit // by path
	notes     []string
	apiReport generate.Report
	hasCode   bool // useWASM has run
}

type edit struct{ before, after string }

func planPart(ctx context.Context, dir string, part Part) (*plan, error) {
	pkg, err := kernel.Load(ctx, vfs.New(nil), dir, kernel.Declared)
	if err != nil {
		return nil, err
	}
	p := &plan{Part: part, pkg: pkg, prefix: prefixOf(pkg.ID), edits: map[string]edit{}}
	p.manifest, p.npm = openManifests(pkg)
	planner := map[string]func() error{
		"tool": p.tool, "api": p.api, "route": p.route, "secret": p.secret, "skill": p.skill, "workflow": p.workflow, "widget": p.widget, "card": p.card,
	}[part.Kind]
	if part.all != nil {
		planner = func() error { return p.allTools(ctx) }
	}
	if planner == nil {
		return nil, fmt.Errorf("cannot add a %s; %suse %s", diag.Quote(part.Kind), diag.DidYouMean(part.Kind, Kinds), diag.OneOf(Kinds))
	}
	if faults := errorsIn(pkg, kernel.NPMManifest, kernel.FlatManifest); len(faults) > 0 {
		return nil, &BrokenError{faults}
	}
	if err := cmp.Or(planner(), p.addSecrets(), p.manifest.err); err != nil {
		return nil, err
	}
	for _, file := range p.files {
		// The host needs only what is built from src/, and of an API only its tools.
		if !strings.HasPrefix(file.Path, "src/") && (part.Kind != "api" || strings.HasPrefix(file.Path, "tools/")) {
			p.npm.listInFiles(file.Path)
		}
	}
	for _, m := range slices.Compact([]*manifest{p.manifest, p.npm}) {
		if m.original == "" && m.text != "" {
			p.files = append(p.files, textFile(m.file, m.text))
		} else if m.text != m.original {
			p.edits[m.file] = edit{m.original, m.text}
		}
	}
	return p, nil
}

// errorsIn gives the kernel's errors in some files.
func errorsIn(pkg *kernel.Package, paths ...string) diag.List {
	wanted := byAbsolutePath(pkg, paths)
	return slices.DeleteFunc(slices.Clone(pkg.Findings), func(f diag.Finding) bool {
		return f.Severity != diag.Error || wanted[f.Place.Path()] == ""
	})
}

func byAbsolutePath(pkg *kernel.Package, paths []string) map[string]string {
	index := map[string]string{}
	for _, path := range paths {
		index[pkg.Abs(path)] = path
	}
	return index
}

// warningsIn words what `check` will say of some files.
func warningsIn(ctx context.Context, pkg *project.Package, paths []string) []string {
	var warnings []string
	findings, _ := lint.Package(ctx, pkg)
	wanted := byAbsolutePath(pkg.Package, paths)
	for _, finding := range findings {
		path := wanted[finding.Place.Path()]
		if at, _ := finding.Place.Range(); path != "" && finding.Severity >= diag.Warning {
			warnings = append(warnings, fmt.Sprintf("left for you, at %s:%d: %s; %s", path, at.Line, finding.Message, finding.Hint))
		}
	}
	return warnings
}

func (p *plan) apply(ctx context.Context) (Changes, error) {
	changes := Changes{Edited: slices.Sorted(maps.Keys(p.edits)), Notes: p.notes}
	for _, file := range p.files {
		changes.Created = append(changes.Created, file.Path)
	}
	if err := p.writeJournal(); err != nil {
		return Changes{}, fmt.Errorf("nothing was added: %w", err)
	}
	defer func() { _ = os.Remove(p.pkg.Abs(journalFile)) }() // if this fails, the next add does it
	removeFiles, err := safewrite.CreateAll(p.pkg.Dir, p.files)
	if err != nil {
		return Changes{}, fmt.Errorf("nothing was added: %w", err)
	}
	pkg, err := p.editAndJudge(ctx, slices.Concat(changes.Created, changes.Edited))
	if err != nil {
		removeFiles()
		for path, edit := range p.edits {
			_ = safewrite.WriteWithin(p.pkg.Dir, p.pkg.Abs(path), []byte(edit.before), 0o644) // if this fails, so did the edit
		}
		return Changes{}, err
	}
	changes.Notes = append(changes.Notes, warningsIn(ctx, pkg, changes.Created)...)
	editor, err := WriteEditorFiles(context.WithoutCancel(ctx), pkg.Package)
	return Changes{append(changes.Created, editor.Created...), append(changes.Edited, editor.Edited...), append(changes.Notes, editor.Notes...), p.apiReport}, err
}

// editAndJudge makes the edits, and has the kernel judge the files that were touched.
func (p *plan) editAndJudge(ctx context.Context, touched []string) (*project.Package, error) {
	for path, edit := range p.edits {
		if err := safewrite.WriteWithin(p.pkg.Dir, p.pkg.Abs(path), []byte(edit.after), 0o644); err != nil {
			return nil, err
		}
	}
	pkg, err := project.Load(ctx, vfs.New(nil), p.pkg.Dir, project.Options{})
	if err != nil {
		return nil, err
	}
	if faults := errorsIn(pkg.Package, touched...); len(faults) > 0 {
		return nil, &BrokenError{faults}
	}
	return pkg, nil
}

func (p *plan) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

// requireName refuses a name that not every file system and reader would take. The joint is for the name that it suggests.
func (p *plan) requireName(joint string) error {
	cleaned := clean(p.Name, joint, "_-")
	if cleaned != "" && cleaned == p.Name {
		return nil
	}
	return fmt.Errorf("%s cannot name a %s: use up to %d ASCII letters, digits, _ and -, with a letter or a digit at each end, such as %s",
		diag.Quote(p.Name), p.Kind, maxNameLength, diag.Quote(cmp.Or(cleaned, "summary")))
}

// freeStem numbers a source file's name until no other in the folder has it, in any case of letters or with any ending.
func (p *plan) freeStem(folder, wanted string) string {
	entries, _ := os.ReadDir(p.pkg.Abs(folder)) // there may be no such folder yet
	for stem, number := wanted, 2; ; stem, number = wanted+strconv.Itoa(number), number+1 {
		if !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			return !entry.IsDir() && strings.EqualFold(strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())), stem)
		}) {
			return stem
		}
	}
}

func (p *plan) taken(where string) error {
	return fmt.Errorf("the %s %s already exists, in %s; choose another name", p.Kind, diag.Quote(p.Name), where)
}
