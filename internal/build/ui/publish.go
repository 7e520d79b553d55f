package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/atomicfile"
	"neuralis/internal/uimodule"
)

// publish replaces the module's files and no others. They are written in full under a dot-name first. Then the record
// goes, the rest is swapped, and the new record comes last: a kill leaves the old set, the new set, or no record,
// which the host reads as not built.
func publish(ctx context.Context, dir string, files map[string][]byte) error {
	target, lock := filepath.Join(dir, uimodule.Dir), filepath.Join(dir, ".neuralis", "build-ui.lock")
	if err := cmp.Or(os.MkdirAll(target, 0o777), os.MkdirAll(filepath.Dir(lock), 0o777)); err != nil {
		return cannotPublish(err)
	}
	unlock, err := atomicfile.Lock(ctx, lock)
	if err != nil {
		return err
	}
	defer unlock()
	// Under the lock one name serves, so each build clears what a killed one left.
	staging := filepath.Join(target, ".staging")
	defer func() { _ = os.RemoveAll(staging) }()
	if err := stage(staging, files); err != nil {
		return cannotPublish(err)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return cannotPublish(swap(staging, target))
}

func stage(staging string, files map[string][]byte) error {
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	for path, content := range files {
		staged := filepath.Join(staging, strings.TrimPrefix(path, uimodule.Dir))
		if err := os.MkdirAll(filepath.Dir(staged), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(staged, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func swap(staging, target string) error {
	move := func(from, to string) error {
		if err := os.Rename(from, to); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil // not every module has chunks or a stylesheet
	}
	retire := func(path string) error {
		name := filepath.Base(path)
		return move(filepath.Join(target, name), filepath.Join(staging, "old-"+name))
	}
	if err := retire(uimodule.RecordPath); err != nil {
		return err
	}
	for _, path := range []string{uimodule.ChunksPath, uimodule.CSSPath, uimodule.EntryPath, uimodule.RecordPath} {
		if err := retire(path); err != nil {
			return err
		}
		if err := move(filepath.Join(staging, filepath.Base(path)), filepath.Join(target, filepath.Base(path))); err != nil {
			return err
		}
	}
	return nil
}

func cannotPublish(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", uimodule.Dir, err)
}
