package guard

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"neuralis/internal/testenv"
)

// Each LockAll opens the folders anew, so goroutines contend as processes do.
func TestCallsTakeTurnsInWhateverOrderTheyNameTheFolders(t *testing.T) {
	a, b := DataDir{Path: filepath.Join(t.TempDir(), "new")}, DataDir{Path: t.TempDir()}
	var group sync.WaitGroup
	for _, dirs := range [][]DataDir{{a, b}, {b, a}, {a, {Path: a.Path + "/."}}, {a}} {
		group.Go(func() {
			for range 10 {
				unlock, err := LockAll(t.Context(), dirs)
				if err != nil {
					t.Error(err)
					return
				}
				text, _ := a.Read("count")
				count, _ := strconv.Atoi(text)
				if err := a.Write("count", strconv.Itoa(count+1)); err != nil {
					t.Error(err)
				}
				unlock()
			}
		})
	}
	group.Wait()
	if count, err := a.Read("count"); count != "40" {
		t.Errorf("40 increments leave %q, %v", count, err)
	}
}

func TestACancelledWaitKeepsNoLock(t *testing.T) {
	dirs := []DataDir{{Path: t.TempDir()}}
	unlock, err := LockAll(t.Context(), dirs)
	testenv.Must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := LockAll(ctx, dirs); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the second caller gets %v", err)
	}
	unlock()
	unlock, err = LockAll(t.Context(), dirs)
	testenv.Must(t, err)
	unlock()
}

func TestDataIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there, files inherit their folder's permissions")
	}
	pkg := testenv.Dir(t, map[string]string{"open/old": ""})
	for _, dir := range []DataDir{{Path: filepath.Join(pkg, "new")}, {Path: filepath.Join(pkg, "open"), Package: pkg}} {
		testenv.Must(t, dir.Write("key", "secret"))
		for _, path := range []string{dir.Path, filepath.Join(dir.Path, "key")} {
			info, err := os.Stat(path)
			if testenv.Must(t, err); info.Mode()&0o077 != 0 {
				t.Errorf("%s is %s", path, info.Mode())
			}
		}
	}
}
