package ship

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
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

// workFolder lies beside the target, on the same file system. The host ignores its dot-name.
const workFolder = ".neuralis-deploy"

// Write makes the target hold the plan's files, in one step. It touches nothing if the target holds them already.
func (p *deployment) Write(ctx context.Context) (changed bool, err error) {
	work := filepath.Join(filepath.Dir(p.Target), workFolder)
	if err := os.MkdirAll(work, 0o777); err != nil {
		return false, fmt.Errorf("cannot write %s: %w", p.Target, err)
	}
	err = safewrite.Staging(ctx, filepath.Join(work, "lock"), filepath.Join(work, "staging"), func(staging string) error {
		files := append(slices.Clone(p.Files), p.markFile())
		if err := p.checkReplaceable(); err != nil || p.holds(files) { // checked again, since the build took time
			return err
		}
		if err := safewrite.ReplaceFolder(ctx, p.Target, staging, files, safewrite.Durable); err != nil {
			return fmt.Errorf("%s is as it was: %w", p.Target, err)
		}
		changed = true
		return nil
	})
	return changed, err
}

// holds reports whether the target has the files and no others, apart from what the host built of them.
func (p *deployment) holds(files []safewrite.File) bool {
	if info, err := os.Lstat(p.Target); err != nil || !info.IsDir() {
		return false
	}
	wanted := map[string]safewrite.File{}
	for _, file := range files {
		wanted[file.Path] = file
	}
	builtOnHost := p.NeedsBuild && build.MakerIn(p.Target) != build.LocalBuilder
	folder, differs := os.DirFS(p.Target), errors.New("differs")
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name == build.WorkFolder:
			return fs.SkipDir
		case entry.IsDir(), builtOnHost && build.IsArtifact(name):
			return nil
		}
		if file, ok := wanted[name]; !ok || !file.IsAt(filepath.Join(p.Target, name)) {
			return differs
		}
		delete(wanted, name)
		return nil
	})
	return err == nil && len(wanted) == 0
}

const (
	markVersion  = 1
	maxMarkBytes = 1 << 20
)

// A mark is the content of project.DeployMark.
type mark struct {
	Version int         `json:"version"`
	ID      string      `json:"id"`
	Builder build.Maker `json:"builder,omitempty"` // of the module that was deployed
}

func (p *deployment) markFile() safewrite.File {
	text, _ := json.Marshal(mark{markVersion, p.id, p.Module}) // strings and numbers cannot fail
	return safewrite.File{Path: project.DeployMark, Data: append(text, '\n')}
}

// checkReplaceable refuses a target that is there, unless it is an earlier deploy of the same package.
func (p *deployment) checkReplaceable() error {
	info, err := os.Lstat(p.Target)
	if err != nil || p.force {
		return nil // if it cannot be looked at, the write says why
	}
	var found mark
	text, _ := vfs.Disk.ReadFile(filepath.Join(p.Target, project.DeployMark), maxMarkBytes) // no mark is no JSON
	switch err := json.Unmarshal([]byte(strings.TrimPrefix(text, diag.BOM)), &found); {
	case err != nil || !info.IsDir() || found.Version < 1:
		return fmt.Errorf("%s already exists, and deploy did not write it; move it away, or replace it with --force", diag.QuotePath(p.Target))
	case found.Version > markVersion:
		return fmt.Errorf("a newer neuralis wrote %s; install that, or replace the folder with --force", diag.QuotePath(p.Target))
	case found.ID != p.id:
		return fmt.Errorf("%s holds another package, %s; move it away, or replace it with --force", diag.QuotePath(p.Target), diag.Quote(found.ID))
	}
	return nil
}
