package ship

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// An extraction is what is left to do for a folder to hold an archive's files and no others.
type extraction struct {
	missing int      // how many files are yet to be written
	litter  []string // paths to remove
}

func (e extraction) isUnfinished() bool { return e.missing > 0 || e.litter != nil }

// extract writes the archives to dir or, if there are several, each to the folder in dir that `deploy` would choose.
// It checks every folder before it writes to any, and finishes what a killed run began.
func (all *Verified) extract(ctx context.Context, workDir vfs.WorkDir, dir string) error {
	folders := claims{}
	var plans []extraction
	for _, v := range all.Archives {
		if v.Extracted = dir; all.several {
			v.Extracted = filepath.Join(dir, v.folderName())
		}
		if err := folders.claim(v.Extracted, v.Archive); err != nil {
			return err
		}
		if err := v.checkMarkers(workDir); err != nil {
			return err
		}
		plan, err := v.planExtraction(workDir.Path(v.Extracted))
		if err != nil {
			return err
		}
		plans = append(plans, plan)
	}
	if !slices.ContainsFunc(plans, extraction.isUnfinished) {
		return fmt.Errorf("%s already exists, with the verified files in it, so nothing was extracted", diag.QuotePath(all.Archives[0].Extracted))
	}
	for i, v := range all.Archives {
		if err := v.finish(ctx, workDir.Path(v.Extracted), plans[i]); err != nil && i == 0 {
			return fmt.Errorf("the archive is sound, but nothing was extracted: %w", err)
		} else if err != nil {
			return fmt.Errorf("%s is sound, but only the %s before it could be extracted: %w", v.Archive, diag.Count(i, "archive"), err)
		}
	}
	return nil
}

func (v *Verification) checkMarkers(workDir vfs.WorkDir) error {
	for _, name := range v.Files {
		for at := range vfs.Upwards(workDir.Abs(filepath.Join(v.Extracted, name))) {
			if marker := filepath.Base(at); kernel.IsMarker(marker) && filepath.Base(filepath.Dir(at)) == kernel.DropFolder {
				return fmt.Errorf("nothing was extracted, since %s in %s/ makes the host load all of that folder as one package; give --extract %[2]s/%s",
					diag.Quote(marker), kernel.DropFolder, v.folderName())
			}
		}
	}
	return nil
}

// planExtraction refuses a folder with any file that is not the archive's: it would pass for verified.
func (v *Verification) planExtraction(dir string) (plan extraction, err error) {
	if plan.missing = len(v.Files); !vfs.IsFolder(dir) {
		return plan, nil // the write says what is wrong with anything else
	}
	signed := map[string]safewrite.File{}
	for _, file := range v.verified.Files {
		signed[file.Path] = file
	}
	var others []string
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		switch file, isSigned := signed[name]; {
		case isSigned && file.IsAt(filepath.Join(dir, name)):
			plan.missing--
		case !isSigned && isLitter(entry):
			plan.litter = append(plan.litter, filepath.Join(dir, name))
		case len(others) == maxListed-1: // the folder may be a whole home directory
			others = append(others, "…")
			return fs.SkipAll
		default:
			others = append(others, name)
		}
		return nil
	})
	if others != nil {
		return plan, fmt.Errorf("%s already exists, with files that the archive does not vouch for, so nothing was extracted:%s\nMove it away, or choose a new or empty folder",
			diag.QuotePath(v.Extracted), listLines(others))
	} else if err != nil {
		return plan, fmt.Errorf("cannot list %s, so nothing was extracted: %w", diag.QuotePath(v.Extracted), err)
	}
	return plan, nil
}

func (v *Verification) finish(ctx context.Context, dir string, plan extraction) error {
	for _, path := range plan.litter {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if plan.missing == 0 {
		return nil
	}
	return v.verified.Extract(ctx, dir)
}

func (v *Verification) folderName() string {
	if v.Package != nil && kernel.IsValidID(v.Package.ID) {
		return deployFolderName(v.Package.ID)
	}
	return strings.TrimSuffix(filepath.Base(v.Archive), ".tgz")
}
