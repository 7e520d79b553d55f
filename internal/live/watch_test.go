package live

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

// follower runs a watch whose round reads one file.
type follower struct {
	t    *testing.T
	dir  string
	seen chan string
}

const missing = "(missing)"

func follow(t *testing.T, file string, files map[string]string) *follower {
	f := &follower{t: t, dir: vfs.RealPath(testenv.Dir(t, files)), seen: make(chan string, 1000)}
	f.write("pkg/package.json", "{}")
	return f.start(file, func() {})
}

func (f *follower) start(file string, afterRead func()) *follower {
	ctx, cancel := context.WithCancel(f.t.Context())
	ended := make(chan error)
	go func() {
		ended <- Watch(ctx, WatchOptions{Dir: f.path("pkg")}, func(_ context.Context, files *vfs.Files) error {
			data, err := os.ReadFile(f.path(file))
			if err != nil {
				data = []byte(missing)
			}
			afterRead()
			f.seen <- string(data)
			if filepath.Dir(file) == "lib" {
				files.Expect(f.path(file))
			}
			return nil
		})
	}()
	f.t.Cleanup(func() {
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			f.t.Errorf("the watch ended with %v", err)
		}
	})
	return f
}

func (f *follower) path(name string) string { return filepath.Join(f.dir, name) }

func (f *follower) write(name, text string) { testenv.Write(f.t, f.dir, map[string]string{name: text}) }

func (f *follower) await(text string) {
	f.t.Helper()
	for giveUp := time.After(5 * time.Minute); ; {
		select {
		case seen := <-f.seen:
			if seen == text {
				return
			}
		case <-giveUp:
			f.t.Fatalf("no round saw %q", text)
		}
	}
}

func TestSavesByRename(t *testing.T) {
	for _, file := range []string{"pkg/src/a.ts", "pkg/testing.json", "lib/outside.txt"} {
		f := follow(t, file, map[string]string{file: "first"})
		f.await("first")
		for _, text := range []string{"second", "third"} {
			f.write(file+".tmp", text)
			testenv.Must(f.t, os.Rename(f.path(file+".tmp"), f.path(file)))
			f.await(text)
		}
	}
}

func TestFoldersThatComeAndGo(t *testing.T) {
	for file, folder := range map[string]string{"pkg/src/tools/a.ts": "pkg/src", "lib/a.ts": "lib", "pkg/src/a.ts": "pkg"} {
		f := follow(t, file, nil)
		for range 2 {
			f.await(missing)
			for _, text := range []string{"made", "edited"} {
				f.write(file, text)
				f.await(text)
			}
			testenv.Must(f.t, os.RemoveAll(f.path(folder)))
		}
	}
}

func TestSwappedFolder(t *testing.T) {
	f := follow(t, "pkg/src/tools/a.ts", map[string]string{"pkg/src/tools/a.ts": "old", "pkg/next/tools/a.ts": "new"})
	f.await("old")
	testenv.Must(f.t, os.Rename(f.path("pkg/src"), f.path("pkg/previous")))
	testenv.Must(f.t, os.Rename(f.path("pkg/next"), f.path("pkg/src")))
	f.await("new")
	f.write("pkg/src/tools/a.ts", "edited")
	f.await("edited")
}

func TestLinks(t *testing.T) {
	f := follow(t, "pkg/skills/a/SKILL.md", map[string]string{"common/a/SKILL.md": "first"})
	testenv.Must(f.t, os.Symlink("..", f.path("common/a/circle")))
	testenv.Must(f.t, os.Symlink("../common", f.path("pkg/skills")))
	f.await("first")
	f.write("common/a/SKILL.md", "second")
	f.await("second")
}

func TestChangeDuringARound(t *testing.T) {
	for _, file := range []string{"pkg/src/a.ts", "lib/a.ts"} {
		f := &follower{t: t, dir: vfs.RealPath(testenv.Dir(t, map[string]string{file: "first", "pkg/package.json": "{}"})), seen: make(chan string, 1000)}
		written := false
		f.start(file, func() {
			if !written {
				written = true
				f.write(file, "second")
			}
		}).await("second")
	}
}

func TestWhatCountsAsAChange(t *testing.T) {
	counts := map[string]bool{
		"pkg/src/a.ts": true, "pkg/src/dist/a.ts": true, "pkg/skills/a/run": true, "pkg/SKILL.md": true, "pkg/.env.ts": true,
		"pkg/node_modules/.package-lock.json": true, "lib/new.ts": true,

		"pkg/dist/index.js": false, "pkg/dist/generated.js": false, "pkg/.neuralis/data/a.json": false, "pkg/data/a.json": false,
		"pkg/node_modules/a/index.js": false, "pkg/src/.a.ts.swp": false, "pkg/src/a.ts~": false, "pkg/src/4913": false,
		"pkg/logs/dev.log": false, "pkg/nohup.out": false, "pkg/report.json": false, "lib/notes.txt": false,
	}
	dir := vfs.RealPath(t.TempDir())
	for name := range counts {
		testenv.Write(t, dir, map[string]string{name: ""})
	}
	at := func(name string) string { return filepath.Join(dir, name) }
	stream, err := os.Stat(at("pkg/report.json"))
	if err != nil {
		t.Fatal(err)
	}
	scope := survey(WatchOptions{Dir: at("pkg"), Ignored: []string{at("pkg/data"), dir}, Streams: []fs.FileInfo{stream}},
		map[string]bool{at("lib/a.ts"): true, at("pkg/.env.ts"): true, at("pkg/dist/generated.js"): true})
	counts["pkg/dist"], counts["pkg/.neuralis"], counts["pkg/data"] = false, false, false
	for name, want := range counts {
		if got := scope.affectedBy(fsnotify.Event{Name: at(name), Op: fsnotify.Create}); got != want {
			t.Errorf("%s counts: %v, want %v", name, got, want)
		}
	}
}

func TestATouchCountsAndOtherAttributesDoNot(t *testing.T) {
	dir := vfs.RealPath(testenv.Dir(t, map[string]string{"src/a.ts": ""}))
	file, scope := filepath.Join(dir, "src", "a.ts"), survey(WatchOptions{Dir: dir}, nil)
	for shift, want := range map[time.Duration]bool{-time.Hour: false, time.Hour: true} {
		if err := os.Chtimes(file, time.Time{}, scope.surveyed.Add(shift)); err != nil {
			t.Fatal(err)
		}
		if got := scope.affectedBy(fsnotify.Event{Name: file, Op: fsnotify.Chmod}); got != want {
			t.Errorf("with the file's time moved by %v, it counts: %v", shift, got)
		}
	}
}

func TestABurstIsOneChange(t *testing.T) {
	w := &watcher{changed: make(chan struct{}, 1)}
	for range 100 {
		w.signal()
	}
	if err := w.awaitChange(t.Context()); err != nil || len(w.changed) != 0 {
		t.Errorf("error %v, and %d changes left", err, len(w.changed))
	}
}

func TestAStaleRoundIsCancelled(t *testing.T) {
	for _, file := range []string{"pkg/src/a.ts", "lib/a.ts"} {
		f := &follower{t: t, dir: vfs.RealPath(testenv.Dir(t, map[string]string{file: "endless", "pkg/package.json": "{}"}))}
		mended := errors.New("the mend was read")
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
		err := Watch(ctx, WatchOptions{Dir: f.path("pkg")}, func(ctx context.Context, files *vfs.Files) error {
			if text, _ := files.ReadFile(f.path(file), 100); text == "mended" {
				return mended
			}
			f.write(file, "mended")
			<-ctx.Done()
			return ctx.Err()
		})
		if cancel(); !errors.Is(err, mended) {
			t.Errorf("with %s, the watch ended with %v", file, err)
		}
	}
}
