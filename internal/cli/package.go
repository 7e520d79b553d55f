package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

func addTrustFlag(command *cobra.Command, trust *kernel.Trust) {
	command.Flags().Var(trust, "trust", "the `TIER` that the host would assign: untrusted, trusted or first-party (default: the manifest's, else untrusted)")
	completeFlag(command, "trust", kernel.TrustNames)
}

// packageDir gives the folder that a command's optional DIR argument stands for, as an absolute path.
func packageDir(files *vfs.Files, args []string) (string, error) {
	if len(args) == 0 {
		if dir, ok := kernel.Find(files, "."); ok {
			return dir, nil
		}
		return "", errors.New("no package is at or above this folder; name one, or start one with `neuralis init`")
	}
	info, err := os.Stat(args[0])
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the folder %s does not exist", diag.Quote(args[0]))
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", usageErrorf("%s is a file; name the package's folder", diag.Quote(args[0]))
	}
	return filepath.Abs(args[0])
}

// loadPackage loads the package that a command's optional DIR argument stands for.
// The caller decides what to do about its findings.
func loadPackage(ctx context.Context, args []string, trust kernel.Trust) (*project.Package, error) {
	files := vfs.New(nil)
	dir, err := packageDir(files, args)
	if err != nil {
		return nil, err
	}
	return project.Load(ctx, files, dir, project.Options{Trust: trust})
}

// overridesOf finds the overrides for a file that is not loaded as part of a package.
func overridesOf(file string) *project.Overrides {
	return project.OverridesFor(vfs.Disk, filepath.Dir(vfs.RealPath(file)), "")
}
