//go:build !unix

package safewrite

import "io/fs"

// KeepOwner does nothing where files have no numeric owner.
func KeepOwner(func(name string, uid, gid int) error, string, fs.FileInfo) {}
