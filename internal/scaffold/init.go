package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
	"neuralis/templates"
)

// Templates names the kinds of new package. The first is the default.
var Templates = []string{"wasm", "declarative", "skill", "ui", "empty"}

// Init makes a package in dir, which may exist. It overwrites nothing. An empty id is derived from the folder's name.
func Init(ctx context.Context, dir, template, id string, command templates.Command) (*kernel.Package, error) {
	if !slices.Contains(Templates, template) {
		return nil, fmt.Errorf("no template is named %s; %suse %s", diag.Quote(template), diag.DidYouMean(template, Templates), diag.OneOf(Templates))
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSpace(strings.ToValidUTF8(filepath.Base(absolute), ""))
	if id == "" {
		id = IDFor(name)
	} else if !isFreeID(id) {
		return nil, fmt.Errorf("%s cannot be a package's id; %s would pass", diag.Quote(id), diag.Quote(IDFor(id)))
	}
	if name == "" || name != diag.Printable(name) {
		name = id
	}

	if _, err = os.Lstat(filepath.Join(dir, kernel.FlatManifest)); err == nil {
		// A package.json would take its place.
		err = &safewrite.ExistsError{Paths: []string{filepath.Join(dir, kernel.FlatManifest)}}
	} else {
		_, err = safewrite.CreateAllContext(ctx, dir, templateFiles(template, id, name, command))
	}
	taken, isTaken := errors.AsType[*safewrite.ExistsError](err)
	if isTaken && !taken.Whole {
		return nil, neverOverwrites(taken)
	} else if err != nil && !isTaken {
		return nil, err
	}
	// The files are written, so an interruption from here on would only leave the package unfinished.
	pkg, err := kernel.Load(context.WithoutCancel(ctx), vfs.New(nil), absolute, kernel.Declared)
	if err != nil {
		return nil, err
	}
	if isTaken && hasEditorFiles(pkg) {
		return nil, neverOverwrites(taken)
	}
	_, err = WriteEditorFiles(context.WithoutCancel(ctx), pkg)
	return pkg, err
}

func neverOverwrites(taken *safewrite.ExistsError) error {
	return fmt.Errorf("%w, and init never overwrites; choose another folder, or extend this package with `neuralis add`", taken)
}

func templateFiles(template, id, name string, command templates.Command) []safewrite.File {
	stem := stemOf(id)
	marks := []string{
		"my-package", id, "my-prefix", prefixOf(id), "my-stem", stem, "my_package", strings.ReplaceAll(stem, "-", "_"),
		`"My package"`, document.QuoteJSON(name),
	}
	marks = append(marks, command.Marks()...)
	var files []safewrite.File
	for _, folder := range []string{template, "common"} {
		for _, source := range templates.FilesBelow(templates.FS, folder) {
			path := strings.NewReplacer(marks...).Replace(strings.TrimPrefix(source, folder+"/"))
			files = append(files, filled(path, source, marks...))
		}
	}
	return files
}
