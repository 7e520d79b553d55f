package cli

import (
	"bytes"
	"encoding/binary"
	"io"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"neuralis/internal/testenv"
)

// countOpens returns how often each file directly in the folders is opened while work runs.
func countOpens(t *testing.T, folders []string, work func()) map[string]int {
	events, err := syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC)
	testenv.Must(t, err)
	defer func() { testenv.Must(t, syscall.Close(events)) }()
	byWatch := map[int32]string{}
	for _, folder := range folders {
		// The close events keep the kernel from merging two opens in a row.
		watch, err := syscall.InotifyAddWatch(events, folder, syscall.IN_OPEN|syscall.IN_CLOSE_NOWRITE)
		testenv.Must(t, err)
		byWatch[int32(watch)] = folder
	}
	work()

	buffer := make([]byte, 1<<20)
	size, err := syscall.Read(events, buffer)
	testenv.Must(t, err)
	opens := map[string]int{}
	for rest := bytes.NewBuffer(buffer[:size]); rest.Len() > 0; {
		var event struct {
			Watch                  int32
			Mask, Cookie, NameSize uint32
		}
		testenv.Must(t, binary.Read(rest, binary.NativeEndian, &event))
		if name := bytes.TrimRight(rest.Next(int(event.NameSize)), "\x00"); event.Mask == syscall.IN_OPEN {
			opens[filepath.Join(byWatch[event.Watch], string(name))]++
		}
	}
	return opens
}

func TestACommandOpensEachSourceFileOnce(t *testing.T) {
	dir := t.TempDir()
	testenv.Must(t, testenv.CopySource(filepath.Join(testenv.Root(), "examples", "notes"), dir))
	t.Chdir(dir)
	for _, command := range []string{"check", "build", "check --fix", "inspect", "test", "run route GET notes", "pack --dry-run"} {
		opens := countOpens(t, []string{"src", "src/lib", "src/routes", "src/tools", "tools"}, func() {
			if status := Run(t.Context(), strings.Fields("neuralis "+command), strings.NewReader(""), io.Discard, io.Discard); status != 0 {
				t.Errorf("%s exits with %d", command, status)
			}
		})
		if opens["src/routes/notes.ts"] == 0 {
			t.Errorf("%s did not open a route: %v", command, opens)
		}
		for file, count := range opens {
			if count > 1 {
				t.Errorf("%s opens %s %d times", command, file, count)
			}
		}
	}
}
