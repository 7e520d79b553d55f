package ui

import (
	"maps"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// checkFreshness compares a built module with the files that a build would write. Check reports one that is not built.
func checkFreshness(pkg *kernel.Package, wanted map[string][]byte) diag.List {
	if !vfs.Exists(pkg.Abs(EntryPath)) || !vfs.Exists(pkg.Abs(RecordPath)) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if text, err := vfs.Disk.ReadFile(pkg.Abs(name), maxFileSize); err != nil || text != string(wanted[name]) {
			return diag.List{ruleUIStale.At(diag.InFile(pkg.Abs(EntryPath)), "%s is not what `neuralis build ui` makes of the source", Dir).
				WithHint("run `neuralis build ui`, unless the module comes from another builder or from --shared-global")}
		}
	}
	return nil
}

var ruleUIStale = diag.Define(diag.Rule{
	ID: "ui/stale", Basis: diag.Advice, Check: diag.Note, NeverFolded: true, Command: example.CheckFirstParty,
	Summary: "dist/app is not what the source builds",
	Explanation: "The host serves dist/app as it is. The source is bundled again and the bytes are compared. This is only a note, " +
		"because another builder, another version of this one, or --shared-global gives other bytes too.",
	Failing: example.UIBuilt(`{"version": 1, "imports": []}`).And(example.File("app/host.tsx", example.UIInstall)),
	Passing: example.UISource(""),
})
