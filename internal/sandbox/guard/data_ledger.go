package guard

import (
	"io/fs"
	"os"
	"path"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

const (
	// DefaultDataLimit is how many bytes a data directory may hold.
	DefaultDataLimit = 256 << 20
	// entrySize is the least that a file or folder counts, so that empty ones cannot fill a disk either.
	entrySize = 4 << 10
)

// A Ledger holds a data directory to its limit, and warns of what would differ on another system.
// It lists the directory once, at its first use.
type Ledger struct {
	Limit int64 // bytes
	Warn  func(format string, args ...any)

	mutex  sync.Mutex
	size   int64
	names  map[string]string // each path, by its folded form; nil until listed
	warned sync.Map          // by format
}

func (l *Ledger) warnOnce(format string, args ...any) {
	if l == nil {
		return
	}
	if _, warned := l.warned.LoadOrStore(format, true); !warned {
		l.Warn(format, args...)
	}
}

func (l *Ledger) list(root *os.Root) {
	l.size, l.names = 0, map[string]string{}
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil // what cannot be listed is not counted
		}
		if info, err := entry.Info(); err == nil {
			l.size += countedSize(info)
		}
		l.names[vfs.FoldPath(name)] = name
		return nil
	})
}

func countedSize(info fs.FileInfo) int64 {
	if info.IsDir() {
		return entrySize
	}
	return max(info.Size(), entrySize)
}

// checkName warns of a path that means something else on Windows or macOS than on the host.
// It reports whether this system takes the path for another that exists, as the host would not.
func (l *Ledger) checkName(root *os.Root, name string) (isAlias bool) {
	if l == nil {
		return false
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.names == nil {
		l.list(root)
	}
	for part := path.Clean(name); part != "."; part = path.Dir(part) {
		if fault := vfs.WindowsFault(path.Base(part)); fault != "" {
			l.warnOnce("ctx.data: the host, on Linux, takes the name %s, and Windows does not: %s", diag.Quote(path.Base(part)), fault)
		}
		if other, taken := l.names[vfs.FoldPath(part)]; taken && other != part {
			l.warnOnce("ctx.data: %s and %s are two names on the host, on Linux, and one on macOS or Windows", diag.Quote(other), diag.Quote(part))
			existing, _ := root.Lstat(other)
			found, _ := root.Lstat(part)
			isAlias = isAlias || os.SameFile(existing, found)
		}
	}
	return isAlias
}

// reserve counts a write of size bytes, and reports whether it fits. old is the file that it replaces, or nil.
func (l *Ledger) reserve(root *os.Root, name string, size int, old fs.FileInfo) bool {
	if l == nil {
		return true
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	growth := max(int64(size), entrySize)
	if old != nil {
		growth -= countedSize(old)
	}
	for folder := path.Dir(name); folder != "." && l.names[vfs.FoldPath(folder)] == ""; folder = path.Dir(folder) {
		growth += entrySize
	}
	if growth > 0 && l.size+growth > l.Limit {
		// The user may have removed files meanwhile.
		if l.list(root); l.size+growth > l.Limit {
			l.warnOnce("ctx.data is full: the local limit is %s; --data-limit raises it", diag.Size(l.Limit))
			return false
		}
	}
	l.size += growth
	for part := name; part != "."; part = path.Dir(part) {
		l.names[vfs.FoldPath(part)] = part
	}
	return true
}
