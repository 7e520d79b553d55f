//go:build unix

package safewrite

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"neuralis/internal/testenv"
)

func TestAReplacedFileKeepsItsOwner(t *testing.T) {
	path := filepath.Join(testenv.Dir(t, map[string]string{"a": "old"}), "a")
	owner, group := os.Getuid(), os.Getgid()
	if owner == 0 {
		owner, group = 65534, 65533
	}
	testenv.Must(t, os.Chown(path, owner, group))
	testenv.Must(t, Write(path, []byte("new"), 0o644))
	info, err := os.Stat(path)
	testenv.Must(t, err)
	if stat, _ := info.Sys().(*syscall.Stat_t); int(stat.Uid) != owner || int(stat.Gid) != group {
		t.Errorf("the owner is %d:%d", stat.Uid, stat.Gid)
	}

	var asked []int
	keepOwner(func(_ string, uid, gid int) error {
		asked = append(asked, uid, gid)
		return fs.ErrPermission
	}, path, info)
	if !slices.Equal(asked, []int{owner, group, -1, group}) {
		t.Errorf("where the owner is refused, the group must be tried alone: %v", asked)
	}
}
