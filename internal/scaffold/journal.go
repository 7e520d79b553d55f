package scaffold

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// journalFile is there only while `add` writes, or after one that was killed.
const journalFile = ".neuralis-add.json"

const journalVersion = 1

// A journal lists the writes of one `add`, so that the next can undo them if only some were made.
type journal struct {
	Version int     `json:"version"`
	Writes  []write `json:"writes"`
}

type write struct {
	Path   string `json:"path"`
	Before []byte `json:"before"` // nil for a new file
	After  []byte `json:"after"`
}

func (p *plan) writeJournal() error {
	j := journal{Version: journalVersion}
	for _, file := range p.files {
		if !vfs.Present(p.pkg.Abs(file.Path)) { // one that is there is not ours to undo
			j.Writes = append(j.Writes, write{Path: file.Path, After: file.Data})
		}
	}
	for path, edit := range p.edits {
		j.Writes = append(j.Writes, write{path, []byte(edit.before), []byte(edit.after)})
	}
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return safewrite.Create(p.pkg.Abs(journalFile), data, 0o644)
}

// undoUnfinished takes back the writes of an `add` that was killed halfway. The caller holds the lock.
func undoUnfinished(dir string) error {
	path := filepath.Join(dir, journalFile)
	if !vfs.Present(path) {
		return nil
	}
	var j journal
	if text, err := vfs.Disk.ReadFile(path, 4*document.MaxFileSize); err == nil && json.Unmarshal([]byte(text), &j) == nil && j.Version == journalVersion {
		for _, w := range j.toUndo(dir) {
			// A journal that names a file twice has removed it already.
			if err := w.undo(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return os.Remove(path)
}

// toUndo returns the writes that were made. It returns none if all were, or if a file has been changed since.
func (j journal) toUndo(dir string) (made []write) {
	for _, w := range j.Writes {
		// The journal may have come with a checkout, so it reaches nothing outside the package, and no .git.
		path := filepath.Join(dir, w.Path)
		inside, ok := vfs.Relative(vfs.RealPath(dir), vfs.RealPath(path))
		if !ok || slices.ContainsFunc(strings.Split(filepath.ToSlash(inside), "/"), func(name string) bool { return strings.HasPrefix(name, ".") }) {
			return nil
		}
		switch now, err := readIfRegular(path); {
		case err == nil && now == string(w.After):
			made = append(made, w)
		case err == nil && now == string(w.Before), errors.Is(err, fs.ErrNotExist) && w.Before == nil:
		default:
			return nil
		}
	}
	if len(made) == len(j.Writes) {
		return nil
	}
	return made
}

func (w write) undo(dir string) error {
	if w.Before == nil {
		return os.Remove(filepath.Join(dir, w.Path))
	}
	return safewrite.WriteWithin(dir, filepath.Join(dir, w.Path), w.Before, 0o644)
}
