package collector

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages asks for huge pages under the next size bytes of the heap, which saves a build most of its page faults.
// Go gives no such advice itself, so one block of that size gets it and is freed, untouched, for later allocations.
// A kernel that cannot follow the advice refuses it, and nothing is lost.
func useHugePages(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE)
	runtime.GC()
}
