package live

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"neuralis/internal/vfs"
)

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
