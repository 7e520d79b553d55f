package kernel

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

const (
	// maxEntries is how many files and folders are looked at in one package.
	maxEntries = 200_000
	// maxJSONFiles is how many tools, or workflows, a package may have.
	maxJSONFiles = 10_000
)

// A tree is a package's folder. No link that leaves it is followed.
type tree struct {
	ctx     context.Context // once it has ended, nothing more is listed or read
	realDir string          // with links resolved
	entries int             // listed so far; only Load's own goroutine lists
	hidden  []string        // the hidden folders that the walk passed over

	linkVisits map[string]int // by the link's real path
	tangled    bool           // a link was past a limit
}

// isClutter reports whether a file is one that an editor, a merge or a file manager left behind.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		slices.Contains([]string{".bak", ".orig", ".rej", ".swp"}, path.Ext(name)) || name == "Thumbs.db" || name == "desktop.ini"
}

// An entry is a file of the package.
type entry struct {
	path string
	link bool // it may be a symbolic link
}

// escapes reports a link that leads out of the package. One that leads nowhere is reported when it is read.
func (r *reader) escapes(path string) bool {
	file := r.pkg.Abs(path)
	target, err := filepath.EvalSymlinks(file)
	if err != nil || vfs.Within(r.tree.realDir, target) {
		return false
	}
	written, _ := os.Readlink(file)
	r.findings.Add(ruleFileOutsidePackage.At(diag.InFile(file), "the link to %s leads out of the package, and is not followed", diag.Quote(written)).
		WithHint("put a copy in its place"))
	return true
}

// leadsWithin reports whether a link leads to something in the package, and warns if it does not.
func (r *reader) leadsWithin(link string) (within bool) {
	r.tolerate(func() {
		if _, err := filepath.EvalSymlinks(r.pkg.Abs(link)); err != nil {
			r.findings.Add(document.Unreadable(r.pkg.Abs(link), err))
			return
		}
		within = !r.escapes(link)
	})
	return within
}

func (r *reader) read(file entry) *diag.Source {
	if r.tree.ctx.Err() != nil || file.link && r.escapes(file.path) {
		return nil
	}
	return document.Read(r.pkg.Files, r.pkg.Abs(file.path), &r.findings)
}

func (r *reader) readJSON(file entry) *document.Value {
	source := r.read(file)
	if source == nil {
		return nil
	}
	return document.ParseJSONUpTo(source, document.MaxValues, &r.findings)
}

// peekJSON reads a file that may be missing, or whose faults are not this package's.
func (r *reader) peekJSON(file entry) *document.Value {
	return (&reader{pkg: r.pkg, tree: r.tree}).readJSON(file)
}

// list returns a folder's entries by name. It stops reading once the package is past its limit.
func (r *reader) list(folder string) []fs.DirEntry {
	if r.tree.entries > maxEntries || r.tree.ctx.Err() != nil {
		return nil
	}
	entries, err := r.pkg.Files.ReadDirUpTo(r.pkg.Abs(folder), maxEntries-r.tree.entries+1)
	if r.tree.entries += len(entries); r.tree.entries > maxEntries {
		r.findings.Add(rulePackageTooManyFiles.At(diag.InFile(r.pkg.Abs(folder)), "the package holds more than %d files and folders", maxEntries).
			WithHint("name the package's own folder, or move bulk data out of it"))
		return nil
	} else if err != nil {
		r.findings.Add(document.Unreadable(r.pkg.Abs(folder), err))
	}
	return entries
}

// jsonFiles lists the JSON files that lie directly in a top-level folder, if there is one.
func (r *reader) jsonFiles(folder string) []entry {
	dir := r.pkg.Abs(folder)
	info, err := r.pkg.Files.Stat(dir)
	if err != nil && r.pkg.Files.Present(dir) {
		r.findings.Add(document.Unreadable(dir, err))
	}
	if err != nil || !info.IsDir() || r.escapes(folder) {
		return nil
	}
	var files []entry
	for _, listed := range r.list(folder) {
		if name := listed.Name(); strings.HasSuffix(name, ".json") && !isClutter(name) {
			files = append(files, entry{folder + "/" + name, listed.Type()&fs.ModeSymlink != 0})
		}
	}
	if len(files) > maxJSONFiles {
		r.findings.Add(rulePackageTooManyFiles.At(diag.InFile(dir), "%s holds %d JSON files, and the limit is %d", folder, len(files), maxJSONFiles).
			WithHint("split the package"))
		return nil
	}
	return files
}

// walk lists the files below a folder that could be contributions, or parts of one.
// A link that leads nowhere, or out of the package, is listed as a file: it is reported only if something wants it.
// above holds the real path of that folder, last, and of each that led to it; linksAbove of them are links.
func (r *reader) walk(folder string, above []string, linksAbove int, skip func(folder string) bool) (files []entry) {
	for _, listed := range r.list(folder) {
		name := listed.Name()
		file := entry{path.Join(folder, name), listed.Type()&fs.ModeSymlink != 0}
		if listed.IsDir() && name[0] == '.' && !isLayoutDotName(name) {
			r.tree.hidden = append(r.tree.hidden, file.path)
		}
		if name == "node_modules" || name == "__pycache__" || isClutter(name) && !isLayoutDotName(name) || skip(file.path) {
			continue
		}
		isDir, realPath, links := listed.IsDir(), filepath.Join(above[len(above)-1], name), linksAbove
		if file.link {
			realPath, _ = filepath.EvalSymlinks(r.pkg.Abs(file.path))
			info, err := r.pkg.Files.Stat(realPath)
			isDir = err == nil && info.IsDir() && vfs.Within(r.tree.realDir, realPath)
			if isDir && slices.ContainsFunc(above, func(dir string) bool { return vfs.Within(realPath, dir) }) {
				continue
			}
			if links++; isDir && !r.mayFollow(file.path, filepath.Join(above[len(above)-1], name), links) {
				continue
			}
		}
		if isDir {
			files = append(files, r.walk(file.path, append(slices.Clip(above), realPath), links, skip)...)
		} else {
			files = append(files, file)
		}
	}
	return files
}

// tolerate lowers to warnings the errors that read adds. It is for files whose loss does not cost the package.
func (r *reader) tolerate(read func()) {
	before := len(r.findings)
	read()
	for i := range r.findings[before:] {
		if finding := &r.findings[before+i]; finding.Rule != rulePackageTooManyFiles {
			finding.Severity = min(finding.Severity, diag.Warning)
		}
	}
}

// Without these, folders that each link twice to the next would double the walk at every step.
const (
	maxLinksInPath = 8  // links to folders, one within the other
	maxLinkVisits  = 16 // paths by which one such link is reached
)

// mayFollow counts a visit to a link to a folder, and warns of the first that is past a limit.
func (r *reader) mayFollow(link, realLink string, linksInPath int) bool {
	t := r.tree
	if t.linkVisits[realLink]++; t.linkVisits[realLink] <= maxLinkVisits && linksInPath <= maxLinksInPath {
		return true
	}
	if !t.tangled {
		t.tangled = true
		r.findings.Add(ruleFileTangledLinks.At(diag.InFile(r.pkg.Abs(link)), "this link is not followed: too many links to folders lead to it").
			WithHint("link straight to the folder that is meant, or put a copy in its place"))
	}
	return false
}

var (
	rulePackageTooManyFiles = diag.Define(diag.Rule{
		ID: "package/too-many-files", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary:     "A package has more than 200,000 files, or more than 10,000 tools or workflows",
		Explanation: "Such a folder is not read to its end. node_modules and hidden folders do not count.",
		Failing:     example.File("tools/"+diag.CopyMark+".json", "{}").Copied(10_001),
		Passing:     example.Tool("", ""),
	})
	ruleFileOutsidePackage = diag.Define(diag.Rule{
		ID: "file/outside-package", Basis: diag.Inference, Validate: diag.Error, Check: diag.Error,
		Summary: "A link leads out of the package",
		Explanation: "The host keeps a package's reads within its folder, and the target is not shipped with it. " +
			"Among markdown files, where only that file is lost, `validate` gives a warning.",
		Failing: example.Link("tools/echo.json", "../.."),
		Passing: example.Tool("", ""),
	})
	ruleFileTangledLinks = diag.Define(diag.Rule{
		ID: "file/tangled-links", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning,
		Summary: "Links to folders lead on to one another too often",
		Explanation: fmt.Sprintf("A path may pass through %d links to folders, and one link is followed by at most %d paths. "+
			"What lies past that is not read under that name. Only the first such link is reported.", maxLinksInPath, maxLinkVisits),
		Failing: chainOfLinks(maxLinksInPath + 1),
		Passing: chainOfLinks(1),
	})
)

func chainOfLinks(links int) diag.Example {
	chain := example.File(fmt.Sprintf("d%d/notes.txt", links), "Notes.")
	for i := range links {
		chain = chain.And(example.Link(fmt.Sprintf("d%d/next", i), fmt.Sprintf("../d%d", i+1)))
	}
	return chain
}
