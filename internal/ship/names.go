package ship

import (
	"path"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// checkNames reports each file or folder that Windows or macOS could not extract.
func (s *fileSelection) checkNames(pkg *kernel.Package) diag.List {
	var findings diag.List
	seen, byFolded := map[string]bool{}, map[string]string{}
	for _, file := range s.Files {
		for name := file.Path; name != "." && !seen[name]; name = path.Dir(name) {
			seen[name] = true
			place := diag.InFile(pkg.Abs(name))
			if fault := vfs.WindowsFault(path.Base(name)); fault != "" {
				findings.Add(rulePackUnportableName.At(place, "Windows cannot hold the name %s: %s", diag.Quote(path.Base(name)), fault).WithHint("rename it"))
			}
			folded := path.Join(path.Dir(name), vfs.FoldPath(path.Base(name)))
			if other, taken := byFolded[folded]; taken {
				findings.Add(rulePackUnportableName.At(place, "%s and %s are one name on macOS or Windows", diag.Quote(other), diag.Quote(name)).
					WithHint("rename one, so that they differ by more than letter case or the encoding of an accent"))
			}
			byFolded[folded] = name
		}
	}
	return findings
}

var rulePackUnportableName = diag.Define(diag.Rule{
	ID: "pack/unportable-name", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.PackDryRun,
	Summary: "A packed name cannot be extracted on Windows or macOS",
	Explanation: "Both take names that differ only in letter case for one. Windows also refuses the names of devices, " +
		`such as aux.md, the characters < > : " | ? *, and a dot or a space at the end.`,
	Failing: example.File("notes/10:00.txt", "Stand-up."),
	Passing: example.File("notes/10-00.txt", "Stand-up."),
})
