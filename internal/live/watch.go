package live

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"neuralis/internal/vfs"
)

const (
	// A checkout is thousands of events: a round starts once they pause.
	quietPeriod = 40 * time.Millisecond
	// A save of one file is a few events close together, and its author is waiting.
	quietAfterSave = 10 * time.Millisecond
	// A file that is written without pause must not put the round off for ever.
	longestDelay = time.Second
	// How often a running round is checked for being stale. Most end sooner.
	staleCheckPeriod = 500 * time.Millisecond
)

// WatchOptions say what to watch.
type WatchOptions struct {
	Dir      string   // the package
	Siblings []string // more packages
	// Ignored are files and folders that the command itself writes, beside dist/ and dot-names.
	Ignored []string
	// Streams are the command's own output. If one is a file in the package, writing to it is no change.
	Streams []fs.FileInfo
}

// A Round builds once, from files. Those that it reads outside the package are watched from then on.
// Its error ends the watch, unless the round was cancelled for being stale.
type Round func(ctx context.Context, files *vfs.Files) error

// Watch calls round at once, and again after each change, until ctx ends. Rounds never overlap. A change made during one
// starts another, and cancels a slow one that has read the file.
func Watch(ctx context.Context, options WatchOptions, round Round) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return cannotWatch(options.Dir, err)
	}
	defer func() { _ = notifier.Close() }()
	w := &watcher{options: options, notifier: notifier, inputs: map[string]bool{}, changed: make(chan struct{}, 1)}
	w.options.Dir = vfs.RealPath(options.Dir)
	go w.listen()
	for {
		if err := w.rewatch(); err != nil {
			return err
		}
		if err := w.runRound(ctx, round); err != nil {
			return err
		}
		if err := w.awaitChange(ctx); err != nil {
			return err
		}
	}
}

type watcher struct {
	options  WatchOptions
	notifier *fsnotify.Watcher
	// inputs only grows: a failed round reads few files, and the fix may be in any that an earlier one read.
	inputs  map[string]bool
	scope   atomic.Pointer[scope]
	changed chan struct{}
	// touched has, as keys, the paths that have changed since the round began.
	touched sync.Map
}

// listen never blocks, since on some systems the notifier cannot add a watch while an event is unread.
func (w *watcher) listen() {
	for {
		select {
		case event, open := <-w.notifier.Events:
			if !open {
				return
			}
			if w.scope.Load().affectedBy(event) {
				w.touched.Store(event.Name, true)
				w.signal()
			}
		case _, open := <-w.notifier.Errors:
			if !open {
				return
			}
			w.signal() // events were lost
		}
	}
}

func (w *watcher) signal() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// rewatch starts afresh, because a watch follows its folder through a rename and dies with it.
// The round that comes next sees whatever changes in the meantime.
func (w *watcher) rewatch() error {
	for _, dir := range w.notifier.WatchList() {
		_ = w.notifier.Remove(dir) // fails if the folder is gone
	}
	return w.extend()
}

func (w *watcher) extend() error {
	scope := survey(w.options, w.inputs)
	w.scope.Store(scope)
	for dir := range scope.folders {
		switch err := w.notifier.Add(dir); {
		case errors.Is(err, fs.ErrNotExist):
			w.signal() // removed since the survey
		case err != nil && !errors.Is(err, fs.ErrPermission):
			return cannotWatch(dir, err)
		}
	}
	// A folder made between the survey and its parent's watch has sent no event.
	for dir := range survey(w.options, w.inputs).folders {
		if _, known := scope.folders[dir]; !known {
			w.signal()
		}
	}
	return nil
}

// follow watches the inputs, given as real paths, that are new, and catches up on any that changed before it could.
func (w *watcher) follow(inputs []string, readSince time.Time) error {
	var unwatched []string
	scope := w.scope.Load()
	for _, input := range inputs {
		if !w.inputs[input] && !scope.isIgnored(input) {
			w.inputs[input] = true
			if !scope.counts(input) {
				unwatched = append(unwatched, input)
			}
		}
	}
	if len(unwatched) == 0 {
		return nil
	}
	if err := w.extend(); err != nil {
		return err
	}
	// File times come from a coarser clock than time.Now.
	readSince = readSince.Add(-quietPeriod)
	for _, input := range unwatched {
		if info, err := os.Stat(input); err == nil && info.ModTime().After(readSince) {
			w.touched.Store(input, true)
			w.signal()
		}
	}
	return nil
}

func (w *watcher) awaitChange(ctx context.Context) error {
	var quiet, overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.changed:
			quiet = time.After(w.pause())
			if overdue == nil {
				overdue = time.After(longestDelay)
			}
		case <-quiet:
			return nil
		case <-overdue:
			return nil
		}
	}
}

// pause returns how long it must be quiet before the next round.
func (w *watcher) pause() time.Duration {
	paths := 0
	for range w.touched.Range {
		if paths++; paths > 1 {
			return quietPeriod
		}
	}
	return quietAfterSave
}

func cannotWatch(dir string, err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		return fmt.Errorf("cannot watch %s: the system's limit on watched files is reached; close other watchers, "+
			"or raise fs.inotify.max_user_watches and max_user_instances (Linux) or `ulimit -n` (macOS)", dir)
	}
	return fmt.Errorf("cannot watch %s: %w", dir, err)
}

// runRound watches a round's inputs while it runs, so that an edit can cancel a hung one.
func (w *watcher) runRound(ctx context.Context, round Round) error {
	roundCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.touched.Clear()
	files, started, ended := vfs.New(nil), time.Now(), make(chan error, 1)
	go func() { ended <- round(roundCtx, files) }()
	ticker := time.NewTicker(staleCheckPeriod)
	defer ticker.Stop()
	for {
		select {
		case err := <-ended:
			if err != nil {
				return err
			}
			return w.follow(w.watchable(files.Inputs()), started)
		case <-ticker.C:
			inputs := w.watchable(files.Inputs())
			if err := w.follow(inputs, started); err != nil || slices.ContainsFunc(inputs, w.hasChanged) {
				cancel()
				<-ended
				w.signal()
				return err
			}
		}
	}
}

// watchable gives the real paths of the inputs, without those of installed dependencies. A linked one is the author's.
func (w *watcher) watchable(inputs []string) (paths []string) {
	realFolders := map[string]string{} // dependencies have thousands of files in few folders
	for _, input := range inputs {
		if input == "" {
			continue
		}
		folder := filepath.Dir(input)
		if realFolders[folder] == "" {
			realFolders[folder] = vfs.RealPath(folder)
		}
		path := filepath.Join(realFolders[folder], filepath.Base(input))
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() {
			path = vfs.RealPath(path)
			_, err = os.Stat(path)
		}
		if err != nil || !isInstalled(w.options.Dir, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// hasChanged also looks at the folders above the input, since moving one sends no event for its files.
func (w *watcher) hasChanged(input string) bool {
	for path := range vfs.Upwards(input) {
		if _, touched := w.touched.Load(path); touched {
			return true
		}
	}
	return false
}
