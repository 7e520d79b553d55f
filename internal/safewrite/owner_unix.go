//go:build unix

package safewrite

import (
	"io/fs"
	"syscall"
)

// keepOwner gives a staged file the owner and group of the one that it replaces.
func keepOwner(chown func(name string, uid, gid int) error, staged string, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && chown(staged, int(stat.Uid), int(stat.Gid)) != nil {
		_ = chown(staged, -1, int(stat.Gid)) // only root may give a file away, but a member may keep its group
	}
}
