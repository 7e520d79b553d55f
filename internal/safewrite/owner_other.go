//go:build !unix

package safewrite

import "io/fs"

// keepOwner does nothing where files have no numeric owner.
func keepOwner(func(name string, uid, gid int) error, string, fs.FileInfo) {}
