package ship

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

const (
	markVersion  = 2
	maxMarkBytes = archive.MaxFiles * (8 << 10) // room for the longest paths
)

// A mark is the content of project.DeployMark.
type mark struct {
	Version int               `json:"version"`
	ID      string            `json:"id"`
	Builder build.Maker       `json:"builder,omitempty"` // of the module that was deployed
	Files   map[string]string `json:"files"`             // the SHA-256 of each, by path; version 1 has none
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func (p *deployment) markFile() safewrite.File {
	digests := map[string]string{}
	for _, file := range p.Files {
		digests[file.Path] = digest(file.Data)
	}
	text, _ := json.MarshalIndent(mark{markVersion, p.id, p.Module, digests}, "", "  ") // strings and numbers cannot fail
	return safewrite.File{Path: project.DeployMark, Data: append(text, '\n')}
}

// readMark returns the target's mark, or nil if there is no target. It fails unless the target is an earlier deploy of the same package.
func (p *deployment) readMark() (*mark, error) {
	info, err := os.Lstat(p.Target)
	if err != nil {
		return nil, nil // if it cannot be looked at, the write says why
	}
	var found mark
	text, _ := vfs.Disk.ReadFile(filepath.Join(p.Target, project.DeployMark), maxMarkBytes) // no mark is no JSON
	switch err := json.Unmarshal([]byte(strings.TrimPrefix(text, diag.BOM)), &found); {
	case found.Version > markVersion:
		return nil, fmt.Errorf("a newer neuralis wrote %s; install that, or replace the folder with --force", diag.QuotePath(p.Target))
	case err != nil || !info.IsDir() || found.Version < 1:
		return nil, fmt.Errorf("%s already exists, and deploy did not write it; move it away, or replace it with --force", diag.QuotePath(p.Target))
	case found.ID != p.id:
		return nil, fmt.Errorf("%s holds another package, %s; move it away, or replace it with --force", diag.QuotePath(p.Target), diag.Quote(found.ID))
	}
	return &found, nil
}

// records reports whether the file at path is the one that was deployed under name.
func (m *mark) records(name, path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || m.Files[name] == "" {
		return false
	}
	content, err := vfs.Disk.ReadFile(path, archive.MaxSize)
	return err == nil && digest([]byte(content)) == m.Files[name]
}
