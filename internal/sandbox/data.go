package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/sandbox/guard"
)

// prepareData gives each guest its data directory, and seeds the main one.
func (h *Host) prepareData(ctx context.Context, seed map[string]string) (err error) {
	named := h.settings.DataDir
	info, statErr := os.Stat(named)
	if statErr == nil && !info.IsDir() {
		return fmt.Errorf("the data directory %s is not a folder", diag.Quote(named))
	}
	if !h.settings.FreshData && (seed == nil || named != "") {
		for _, guest := range h.guests {
			guest.data = guard.DataDir{Path: filepath.Join(guest.Package.Dir, ".neuralis", "data"), Package: guest.Package.Dir, Ledger: guest.newLedger()}
		}
		if named != "" {
			h.main().data.Path, h.main().data.Package = named, ""
		}
		if len(seed) == 0 {
			return nil
		}
		unlock, err := h.lockData(ctx)
		if err != nil {
			return err
		}
		defer unlock()
		return seedData(h.Data(), seed)
	}

	if h.scratch, err = os.MkdirTemp("", "neuralis-data-"); err != nil {
		return fmt.Errorf("cannot make a scratch data directory: %w", err)
	}
	for i, guest := range h.guests {
		guest.data = guard.DataDir{Path: filepath.Join(h.scratch, strconv.Itoa(i)), Scratch: true, Ledger: guest.newLedger()}
	}
	if named != "" && !errors.Is(statErr, fs.ErrNotExist) { // a data directory is made by its first call
		if err := os.CopyFS(h.Data().Path, os.DirFS(named)); err != nil {
			return fmt.Errorf("cannot copy the data directory %s: %w", diag.Quote(named), err)
		}
	}
	return seedData(h.Data(), seed)
}

// lockData takes the siblings' folders too, since ctx.callRoute may reach any of them in the middle of a call.
func (h *Host) lockData(ctx context.Context) (unlock func(), err error) {
	var dirs []guard.DataDir
	for _, guest := range h.guests {
		dirs = append(dirs, guest.data)
	}
	return guard.LockAll(ctx, dirs)
}

func (g *guest) newLedger() *guard.Ledger {
	return &guard.Ledger{Limit: cmp.Or(g.host.settings.DataLimit, guard.DefaultDataLimit), Warn: g.warn}
}

// write is ctx.data.write. Tests apart, a user expects data to be kept, and is told once if it is not.
func (g *guest) write(path, content string) error {
	if h := g.host; g.data.Scratch && !h.settings.FreshData {
		h.scratchNotice.Do(func() {
			g.warn("the scenario has \"data\", so what is written goes to a scratch folder; --data-dir DIR keeps it")
		})
	}
	err := g.data.Write(path, content)
	if err == nil {
		g.noteWritten(path, content)
	}
	return err
}

// seedData adds the files that are missing. One that is there is the user's, and stays.
func seedData(dir guard.DataDir, seed map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(seed)) {
		if _, err := dir.Read(name); !errors.Is(err, abi.NotFound) {
			continue
		}
		if err := dir.Write(name, seed[name]); err != nil {
			return fmt.Errorf("cannot write the scenario's %s in %s: %w", diag.Quote(name), dir.Path, err)
		}
	}
	return nil
}
