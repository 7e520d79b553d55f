package cli

import (
	"cmp"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/ship"
)

// shippedFields are the JSON fields that `pack` and `deploy` share.
func shippedFields(contents *ship.Contents) map[string]any {
	names, _ := describeFiles(contents.Files)
	return map[string]any{"files": names, "builder": cmp.Or(contents.Module, "none"), "needsBuild": contents.NeedsBuild}
}

// aboutModule says where the module that ships comes from, on lines that follow a summary.
func aboutModule(pkg *project.Package, contents *ship.Contents) string {
	switch {
	case contents.Skipped != "":
		return "\nA real run starts the host's builder for dist/, which is not in that size: " + contents.Skipped
	case contents.Module == build.HostBuilder:
		return "\nThe host's builder made the module."
	case !contents.NeedsBuild:
		return ""
	}
	text := "\nThere is no dist/package.wasm. Install " + hostkit.Name + " to build it here."
	if pkg.Trust != kernel.FirstParty {
		text += "\nOr " + build.BuildThere + "."
	}
	if maker := build.MakerIn(pkg.Dir); maker == build.HostBuilder || maker == build.OtherBuilder {
		text += "\nThe module in the package's own dist/ is left out; `neuralis pack --no-build` takes it."
	}
	return text
}

func describeFiles(files []archive.File) (names []string, summary string) {
	var size int64
	for _, file := range files {
		names = append(names, file.Path)
		size += int64(len(file.Data))
	}
	return names, diag.Count(len(files), "file") + ", " + diag.Size(size)
}
