package ship

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

const (
	markVersion  = 1
	maxMarkBytes = 1 << 20
)

// A mark is the content of build.DeployMark.
type mark struct {
	Version int         `json:"version"`
	ID      string      `json:"id"`
	Builder build.Maker `json:"builder,omitempty"` // of the module that was deployed
}

func (p *Deployment) markFile() safewrite.File {
	text, _ := json.Marshal(mark{markVersion, p.id, p.Module}) // strings and numbers cannot fail
	return safewrite.File{Path: build.DeployMark, Data: append(text, '\n')}
}

// checkReplaceable refuses a target that is there, unless it is an earlier deploy of the same package.
func (p *Deployment) checkReplaceable() error {
	info, err := os.Lstat(p.Target)
	if err != nil || p.force {
		return nil // if it cannot be looked at, the write says why
	}
	var found mark
	text, _ := vfs.Disk.ReadFile(filepath.Join(p.Target, build.DeployMark), maxMarkBytes) // no mark is no JSON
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
