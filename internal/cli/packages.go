package cli

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

const workspaceHelp = "A folder that holds several packages, such as a workspace's root, stands for them all."

// allPackages returns the packages that a command's DIR arguments stand for.
func (a *app) allPackages(files *vfs.Files, args []string) (*project.Selection, error) {
	selected, err := project.Find(files, a.dir, args)
	if err != nil {
		return nil, err
	}
	if hidden := selected.Hidden(files); len(hidden) > 0 {
		a.warn("a folder with a manifest is one package; name those within it to take them too:%s", selected.List(hidden))
	}
	return selected, nil
}

// listedPackages is allPackages for a command that writes or runs code.
func (a *app) listedPackages(args []string) (*project.Selection, error) {
	selected, err := a.allPackages(vfs.Disk, args)
	if err != nil {
		return nil, err
	}
	return selected, selected.SkipUnlisted()
}

// onePackage returns the folder for a command that cannot take several, which lists them instead.
func (a *app) onePackage(command string, args []string) (string, error) {
	selected, err := project.Find(vfs.Disk, a.dir, args)
	if err != nil {
		return "", err
	}
	// A root that has content of its own can take another skill. Any other part would need a manifest there.
	if selected.Several && (command != "add skill" || selected.Dirs[0] != selected.Roots[0]) {
		return "", needsOne(command, selected)
	}
	return selected.Dirs[0], nil
}

func needsOne(command string, selected *project.Selection) error {
	root := selected.Roots[0]
	held := slices.DeleteFunc(slices.Clone(selected.Dirs), func(dir string) bool { return dir == root })
	return usageErrorf("%s takes one package, and %s holds %s; choose one, for example with -C:%s",
		command, diag.QuotePath(selected.Shown(root)), diag.Count(len(held), "package"), selected.List(held))
}

// warnOfSkipped is for output that has no place for the skipped folders.
func (a *app) warnOfSkipped(selected *project.Selection) {
	for _, skipped := range selected.Skipped {
		a.warn("%sskipped: %s", selected.Prefix(skipped.Dir), skipped.Reason)
	}
}
