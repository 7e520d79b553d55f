package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"neuralis/internal/abi"
	"neuralis/internal/diag"
	"neuralis/internal/sandbox/datadir"
)

// prepareData gives each guest its data directory, and seeds the main one.
func (h *Host) prepareData(seed map[string]string) (err error) {
	named := h.settings.DataDir
	if info, err := os.Stat(named); err == nil && !info.IsDir() {
		return fmt.Errorf("the data directory %s is not a folder", diag.Quote(named))
	}
	if !h.settings.FreshData && (seed == nil || named != "") {
		for _, guest := range h.guests {
			guest.data.Path = filepath.Join(guest.Package.Dir, ".neuralis", "data")
		}
		h.main().data.Path = cmp.Or(named, h.main().data.Path)
		return seedData(h.Data(), seed)
	}

	if h.scratch, err = os.MkdirTemp("", "neuralis-data-"); err != nil {
		return fmt.Errorf("cannot make a scratch data directory: %w", err)
	}
	for i, guest := range h.guests {
		guest.data = datadir.Dir{Path: filepath.Join(h.scratch, strconv.Itoa(i)), Scratch: true}
	}
	if named != "" {
		if err := os.CopyFS(h.Data().Path, os.DirFS(named)); err != nil {
			return fmt.Errorf("cannot copy the data directory %s: %w", diag.Quote(named), err)
		}
	}
	return seedData(h.Data(), seed)
}

// seedData adds the files that are missing. One that is there is the user's, and stays.
func seedData(dir datadir.Dir, seed map[string]string) error {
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
