package registry

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// lockFolder ignores itself, so git never offers the lock for a commit and the user's .gitignore stays theirs.
const lockFolder = ".lock"

// update holds the lock while plan chooses the versions to add, and until they are added.
func update(ctx context.Context, dir string, plan func(*Registry) ([]Record, error)) error {
	unlock, err := lock(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	r, err := Open(dir)
	if err != nil {
		return err
	}
	r.removeTemporaryFiles()
	records, err := plan(r)
	if err != nil || len(records) == 0 {
		return err
	}
	return r.add(records)
}

func lock(ctx context.Context, dir string) (unlock func(), err error) {
	folder := filepath.Join(dir, lockFolder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write to the registry: %w", err)
	}
	ignore := filepath.Join(folder, ".gitignore")
	if !vfs.Exists(ignore) {
		if err := safewrite.Write(ignore, []byte("*\n"), 0o666); err != nil {
			return nil, err
		}
	}
	return safewrite.Lock(ctx, filepath.Join(folder, "lock"))
}

// removeTemporaryFiles clears up after a writer that was killed. Under the lock, none is in use.
func (r *Registry) removeTemporaryFiles() {
	for _, pattern := range []string{".neuralis-*.tmp", manifestsFolder + "/.neuralis-*.tmp"} {
		names, _ := fs.Glob(os.DirFS(r.dir), pattern) // the pattern is sound
		for _, name := range names {
			_ = os.Remove(filepath.Join(r.dir, name)) // one that stays does no harm
		}
	}
}

func (r *Registry) add(records []Record) (err error) {
	// An empty index comes first, so that manifests without one always mean damage.
	if len(r.index.Capabilities) == 0 {
		if err := r.writeIndex(); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Join(r.dir, manifestsFolder), 0o777); err != nil {
		return fmt.Errorf("cannot write to the registry: %w", err)
	}
	var written []string
	defer func() {
		for _, path := range written {
			if err != nil {
				_ = os.Remove(path) // the index does not list it, so it would do no harm
			}
		}
	}()
	for _, record := range records {
		// Whatever has this name is not in the index: a killed writer left it. Were it a link, Write would follow it.
		path := r.manifestPath(record.Slug, record.Version)
		_ = os.Remove(path)
		if err := safewrite.Create(path, []byte(document.Indent(record.Manifest.Value)+"\n"), 0o666); err != nil {
			return err
		}
		written = append(written, path)
		added := version{record.Version, document.Digest(record.Manifest.Value), record.Provenance}
		r.index.Capabilities[record.Slug] = definition{record.DefinitionID, record.Scope, append(r.index.Capabilities[record.Slug].Versions, added)}
	}
	return r.writeIndex()
}

func (r *Registry) writeIndex() error {
	return safewrite.WriteFrom(r.indexPath(), 0o666, func(out io.Writer) error { return diag.WriteJSON(out, r.index) })
}
