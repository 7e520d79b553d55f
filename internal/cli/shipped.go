package cli

import (
	"cmp"

	"neuralis/internal/archive"
	"neuralis/internal/build/dist"
	"neuralis/internal/build/host"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/installed"
	"neuralis/internal/load"
	"neuralis/internal/pack"
)

// shippedFields are the JSON fields that `pack` and `deploy` share.
func shippedFields(contents *pack.Contents) map[string]any {
	names, _ := describeFiles(contents.Files)
	return map[string]any{"files": names, "builder": cmp.Or(contents.Module, "none"), "needsBuild": contents.NeedsBuild}
}

// aboutModule says where the module that ships comes from, on lines that follow a summary.
func aboutModule(pkg *load.Package, contents *pack.Contents) string {
	switch {
	case contents.Skipped != "":
		return "\nA real run starts the host's builder for dist/, which is not in that size: " + contents.Skipped
	case contents.Module == dist.Host:
		return "\nThe host's builder made the module."
	case !contents.NeedsBuild:
		return ""
	}
	text := "\nThere is no dist/package.wasm. Install " + installed.Name + " to build it here."
	if pkg.Trust != kernel.FirstParty {
		text += "\nOr " + host.BuildThere + "."
	}
	if maker := dist.MakerIn(pkg.Dir); maker == dist.Host || maker == dist.Other {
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
