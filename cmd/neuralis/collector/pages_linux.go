package collector

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	hugePage = 2 << 20
	// readyEarly is how many bytes of the heap a small build uses.
	readyEarly = 24 << 20
)

// useHugePages asks for huge pages under the next size bytes of the heap, which saves a build most of its page faults.
// Go gives no such advice itself, so one block of that size gets it and is freed, untouched, for later allocations.
// A kernel that cannot follow the advice refuses it, and nothing is lost.
func useHugePages(size int) {
	block := make([]byte, size)
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE)
	if runtime.GOMAXPROCS(0) > 1 { // the libraries' init functions leave the other cores idle
		go populate(uintptr(unsafe.Pointer(&block[0])))
	}
	runtime.GC()
}

// populate has the kernel supply pages before they are used. It changes no byte.
// One page at a time, since other threads cannot map memory meanwhile.
func populate(start uintptr) {
	for at := start; at < start+readyEarly; at += hugePage {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, at, hugePage, unix.MADV_POPULATE_WRITE)
	}
}
