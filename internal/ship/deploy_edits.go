package ship

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// dataFolder is the one thing in build.WorkFolder that no command can make again.
const dataFolder = build.WorkFolder + "/data/"

// compare reports whether the target has the plan's files and no others, apart from what was built or run there.
// If it has not, and replacing it would lose what someone did there, that is an error without --force.
func (p *deployment) compare() (upToDate bool, err error) {
	earlier, err := p.readMark()
	if earlier == nil {
		return false, p.unlessForced(err)
	}
	upToDate, edits, err := p.findEdits(earlier)
	switch {
	case err != nil:
		return false, p.unlessForced(fmt.Errorf("cannot look for edits in %s: %w; --force replaces it all the same", diag.QuotePath(p.Target), err))
	case upToDate || len(edits) == 0:
		return upToDate, nil
	case earlier.Files == nil:
		return false, p.unlessForced(fmt.Errorf("an older neuralis wrote %s and recorded no hashes, so these may be edits made there:%s\n"+
			"Copy out what you want to keep, and deploy once with --force", diag.QuotePath(p.Target), listLines(edits)))
	}
	return false, p.unlessForced(fmt.Errorf("%s has changed since it was deployed, and a deploy would lose this:%s\n"+
		"Copy out what you want to keep, and deploy with --force", diag.QuotePath(p.Target), listLines(edits)))
}

func (p *deployment) unlessForced(err error) error {
	if p.force {
		return nil
	}
	return err
}

// findEdits lists what in the target is neither as the earlier deploy left it nor as the plan has it.
func (p *deployment) findEdits(earlier *mark) (upToDate bool, edits []string, err error) {
	wanted := map[string]safewrite.File{}
	for _, file := range p.Files {
		wanted[file.Path] = file
	}
	// A host builds only from source. In any other package, a dist/index.js is the author's.
	hasSource := vfs.Exists(filepath.Join(p.Target, build.PortableBundle))
	isBuilt := func(name string) bool { return hasSource && build.IsArtifact(name) }
	keepsBuild := p.NeedsBuild && build.MakerIn(p.Target) != build.LocalBuilder
	unseen, matched, differs := maps.Clone(earlier.Files), 0, false
	err = fs.WalkDir(os.DirFS(p.Target), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		delete(unseen, name)
		path := filepath.Join(p.Target, name)
		switch file, isWanted := wanted[name]; {
		case isWanted && file.IsAt(path):
			matched++
		case strings.HasPrefix(name, dataFolder):
			edits = append(edits, "data     "+name)
		case name == project.DeployMark, strings.HasPrefix(name, build.WorkFolder+"/"), isLitter(entry), keepsBuild && build.IsArtifact(name):
		case isBuilt(name), earlier.records(name, path):
			differs = true
		case isWanted || earlier.Files[name] != "":
			differs, edits = true, append(edits, "changed  "+name)
		default:
			differs, edits = true, append(edits, "added    "+name)
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(unseen)) {
		if _, returns := wanted[name]; returns && !isBuilt(name) {
			edits = append(edits, "removed  "+name)
		}
	}
	return !differs && matched == len(wanted), edits, err
}

// isLitter recognises what a file manager leaves in a folder that it shows, and the file of a write that was killed.
func isLitter(entry fs.DirEntry) bool {
	return entry.Type().IsRegular() && (entry.Name() == ".DS_Store" || entry.Name() == "Thumbs.db" || safewrite.IsTempName(entry.Name()))
}

const maxListed = 40

// listLines gives the first of the lines, each indented on a new line.
func listLines(lines []string) string {
	var text strings.Builder
	for _, line := range lines[:min(len(lines), maxListed)] {
		text.WriteString("\n  " + diag.Printable(line))
	}
	if len(lines) > maxListed {
		fmt.Fprintf(&text, "\n  and %d more", len(lines)-maxListed)
	}
	return text.String()
}
