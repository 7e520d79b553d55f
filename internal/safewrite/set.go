package safewrite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/vfs"
)

// stagingFolder is a dot-name, which the host's watcher ignores.
const stagingFolder = ".staging"

// spareLock, in Dir, serves when a link would lead the lock out of the package.
const spareLock = ".neuralis-lock"

// A Set is the files of one folder that are of use only together.
type Set struct {
	Root string // the package, out of which no link may lead a write; "" allows any
	Dir  string
	Lock string // the file on which its writers take turns
	// Entries are the names in Dir that belong to the set; a folder's ends in a slash. The last is the seal:
	// a file that goes first and comes last, so that a reader who finds it finds a whole set.
	Entries []string
	Files   map[string][]byte // by slash-separated path within Dir
}

// Publish makes the entries hold the files and no others, and leaves the rest of Dir alone.
// Whenever it is stopped, Dir has the old set, the new set, or no seal.
func (s Set) Publish(ctx context.Context) error {
	if err := s.publish(ctx, os.Rename); err != nil {
		return fmt.Errorf("cannot write %s: %w", s.Dir, err)
	}
	return nil
}

func (s Set) publish(ctx context.Context, rename func(from, to string) error) error {
	if s.Root != "" {
		if err := vfs.CheckStaysIn(s.Root, s.Dir); err != nil {
			return err
		}
		if vfs.CheckStaysIn(s.Root, s.Lock) != nil {
			s.Lock = filepath.Join(s.Dir, spareLock)
		}
		if err := vfs.CheckStaysIn(s.Root, s.Lock); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return err
	}
	return Staging(ctx, s.Lock, filepath.Join(s.Dir, stagingFolder), func(staging string) error {
		// New times on the same bytes would make whoever watches reload for nothing.
		if s.isPublished() {
			return nil
		}
		if err := cmp.Or(s.stage(staging), ctx.Err()); err != nil {
			return err
		}
		return s.swap(staging, rename)
	})
}

func (s Set) isPublished() bool {
	folder, same, matched := os.DirFS(s.Dir), true, 0
	for _, entry := range s.Entries {
		_ = fs.WalkDir(folder, strings.TrimSuffix(entry, "/"), func(name string, found fs.DirEntry, err error) error {
			if err != nil || found.IsDir() {
				return nil // what is missing goes uncounted
			}
			if wanted, ok := s.Files[name]; ok && (File{Data: wanted}).IsAt(filepath.Join(s.Dir, name)) {
				matched++
				return nil
			}
			same = false
			return fs.SkipAll
		})
	}
	return same && matched == len(s.Files)
}

func (s Set) stage(staging string) error {
	for _, entry := range s.Entries {
		if info, err := os.Lstat(filepath.Join(s.Dir, entry)); err == nil && info.IsDir() && !strings.HasSuffix(entry, "/") {
			return fmt.Errorf("%s is a folder; move it away", entry)
		}
	}
	var files []File
	for name, content := range s.Files {
		files = append(files, File{Path: name, Data: content})
	}
	return Fill(staging, files)
}

func (s Set) swap(staging string, rename func(from, to string) error) error {
	if err := os.RemoveAll(filepath.Join(s.Dir, s.Entries[len(s.Entries)-1])); err != nil {
		return err
	}
	for _, entry := range s.Entries {
		staged, target := filepath.Join(staging, entry), filepath.Join(s.Dir, entry)
		// Only a file can be renamed over its old self.
		if _, isFile := s.Files[entry]; !isFile {
			if err := os.RemoveAll(target); err != nil {
				return err
			}
		}
		if _, err := os.Lstat(staged); errors.Is(err, fs.ErrNotExist) {
			continue // the new set does without it
		}
		if err := rename(staged, target); err != nil {
			return err
		}
	}
	return nil
}
