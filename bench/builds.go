package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// javyModule is the size that Javy publishes for a module with its engine, in bytes.
const javyModule = 869_000

const (
	smallBuild = "`build` after an edit, small package"
	largeBuild = "`build` after an edit, large package"
)

func (b *bench) builds() {
	small, large := b.smallPackage(), b.largePackage()
	smallCosts := b.warm(quickRuns,
		b.rebuild(small), b.bundleAlone(small),
		b.process(small, b.neuralis, "run", "tool", "note_find", "--args", "{}").after(b.editor(small)))
	largeCosts := b.warm(quickRuns, b.rebuild(large), b.bundleAlone(large))
	component := filepath.Join(b.scratch, "component.wasm")
	peers := b.measure(slowRuns, b.wasmOpt(small), b.wasmOpt(large), b.process(b.home, "node", filepath.Join("peers", "componentize.mjs"), component))

	b.within(smallBuild, smallCosts[0], "the esbuild binary alone", smallCosts[1])
	b.faster(smallBuild, smallCosts[0], "`wasm-opt -O3` on its module", peers[0])
	b.faster(smallBuild, smallCosts[0], "ComponentizeJS 0.23 on an echo function", peers[2])
	if hasExtismJS() {
		extismJS := b.process(small, "extism-js", "dist/index.js", "-i", "dist/plugin-interface.d.ts", "-o", "extism-js.wasm")
		b.faster(smallBuild, smallCosts[0], "`extism-js` on its bundle", b.measure(slowRuns, extismJS)[0])
	}
	b.within(largeBuild, largeCosts[0], "the esbuild binary alone", largeCosts[1])
	b.faster(largeBuild, largeCosts[0], "`wasm-opt -O3` on its module", peers[1])
	b.within("`run tool` after an edit, small package", smallCosts[2], "`build` after an edit", smallCosts[0])

	cold := b.process(small, b.neuralis, "build").after(func() {
		b.check(errors.Join(os.RemoveAll(os.Getenv("NEURALIS_CACHE")), os.RemoveAll(filepath.Join(small, "dist"))))
	})
	b.faster("first `build`, cold cache", b.measure(2*slowRuns+1, cold)[0], "`wasm-opt -O3` on its module", peers[0])

	module, err := os.Stat(moduleOf(small))
	if b.check(err); err == nil {
		b.comparisons = append(b.comparisons, comparison{
			"small module's size", fmt.Sprintf("%d KB", module.Size()/1000), "Javy's published size", fmt.Sprintf("%d KB", javyModule/1000),
			fmt.Sprintf("%d%% of it", 100*module.Size()/javyModule),
		})
	}
}

// hasExtismJS tells the real program from neuralis under its name.
func hasExtismJS() bool {
	version, err := exec.Command("extism-js", "--version").Output()
	return err == nil && !strings.HasPrefix(string(version), "neuralis")
}

func moduleOf(dir string) string { return filepath.Join(dir, "dist", "package.wasm") }

// rebuild is a build after an edit, so that the last module cannot serve again.
func (b *bench) rebuild(dir string) work {
	return b.process(dir, b.neuralis, "build").after(b.editor(dir))
}

// editor returns a function that changes the package's code each time.
func (b *bench) editor(dir string) func() {
	handlers, _ := filepath.Glob(filepath.Join(dir, "src", "tools", "[a-z]*.ts"))
	if len(handlers) == 0 {
		b.check(fmt.Errorf("%s has no handler to edit", dir))
		return nil
	}
	original := b.read(handlers[0])
	return func() { b.write(handlers[0], fmt.Sprintf("%s\nObject.freeze({ edit: %q });\n", original, b.newMark())) }
}

func (b *bench) wasmOpt(dir string) work {
	return b.process(dir, "wasm-opt", "-O3", "--all-features", moduleOf(dir), "-o", "optimised.wasm")
}

// bundleAlone has esbuild bundle the package's handlers into one file.
func (b *bench) bundleAlone(dir string) work {
	var entry strings.Builder
	for _, pattern := range []string{"tools/[a-z]*.ts", "routes/[a-z]*.ts", "lifecycle.ts"} {
		handlers, _ := filepath.Glob(filepath.Join(dir, "src", pattern))
		for _, handler := range handlers {
			fmt.Fprintf(&entry, "export * as handler%d from %q;\n", entry.Len(), handler)
		}
	}
	b.write(filepath.Join(dir, "entry.js"), entry.String())
	return b.process(dir, b.esbuild(), "entry.js", "--bundle", "--format=cjs", "--target=es2020", "--outfile=bundle.js", "--log-level=error")
}
