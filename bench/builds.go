package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// javyModule is the size that Javy publishes for a module with its engine, in bytes.
const javyModule = 869_000

func (b *bench) builds() {
	small := b.copyPackage(filepath.Join(b.home, "..", "examples", "notes"))
	large := b.copyPackage(filepath.Join(b.home, "large"))
	// The closest ratios are measured back to back, so that a machine's drift touches both sides.
	smallBuild, smallBundle := b.rebuild(small).time, b.bundleAlone(small)
	run := b.warm(small, b.editor(small), "run", "tool", "note_find", "--args", "{}")
	largeBuild, largeBundle := b.rebuild(large).time, b.bundleAlone(large)
	smallOptimise := b.wasmOpt(small)

	b.faster("warm `build`, small package", smallBuild, "`wasm-opt -O3` on its module", smallOptimise, 40)
	b.faster("warm `build`, zod + marked + yaml + date-fns", largeBuild, "`wasm-opt -O3` on its module", b.wasmOpt(large), 10)
	componentize := process{dir: b.home, words: []string{"node", filepath.Join("peers", "componentize.mjs"), filepath.Join(b.scratch, "component.wasm")}}
	b.faster("warm `build`, small package", smallBuild, "ComponentizeJS 0.23 on an echo function", b.measure(slowRuns, componentize).time, 100)
	if hasExtismJS() {
		extismJS := process{dir: small, words: []string{"extism-js", "dist/index.js", "-i", "dist/plugin-interface.d.ts", "-o", "extism-js.wasm"}}
		b.faster("warm `build`, small package", smallBuild, "`extism-js` on its bundle", b.measure(slowRuns, extismJS).time, 0)
	}
	b.within("warm `build`, small package", smallBuild, "the esbuild binary alone", smallBundle, 0)
	b.within("warm `build`, large package", largeBuild, "the esbuild binary alone", largeBundle, 5)

	b.within("`run tool` after an edit", run.time, "warm `build`", smallBuild, 3)

	cold := process{dir: small, words: []string{b.neuralis, "build"}, before: func() {
		b.check(errors.Join(os.RemoveAll(os.Getenv("NEURALIS_CACHE")), os.RemoveAll(filepath.Join(small, "dist"))))
	}}
	b.faster("first `build`, cold cache", b.measure(2*slowRuns+1, cold).time, "`wasm-opt -O3` on its module", smallOptimise, 3)

	module, err := os.Stat(filepath.Join(small, "dist", "package.wasm"))
	if b.check(err); err == nil {
		b.comparisons = append(b.comparisons, comparison{
			"small module's size", fmt.Sprintf("%d KB", module.Size()/1000), "Javy's published size", fmt.Sprintf("%d KB", javyModule/1000),
			fmt.Sprintf("%d%% of it", 100*module.Size()/javyModule), verdict("under 800 KB", module.Size() < 800_000),
		})
	}
}

// hasExtismJS tells the real program from neuralis under its name.
func hasExtismJS() bool {
	version, err := exec.Command("extism-js", "--version").Output()
	return err == nil && !strings.HasPrefix(string(version), "neuralis")
}

// rebuild measures a build after an edit, so that nothing of the last one can be reused.
func (b *bench) rebuild(dir string) cost {
	return b.warm(dir, b.editor(dir), "build")
}

// editor gives a function that changes the package's code each time.
func (b *bench) editor(dir string) func() {
	handlers, _ := filepath.Glob(filepath.Join(dir, "src", "tools", "[a-z]*.ts"))
	if len(handlers) == 0 {
		b.check(fmt.Errorf("%s has no handler to edit", dir))
		return nil
	}
	original, err := os.ReadFile(handlers[0])
	b.check(err)
	return func() {
		edited := fmt.Sprintf("%s\nObject.freeze({ edit: %d });\n", original, time.Now().UnixNano())
		b.check(os.WriteFile(handlers[0], []byte(edited), 0o644))
	}
}

func (b *bench) wasmOpt(dir string) time.Duration {
	return b.measure(slowRuns, process{dir: dir, words: []string{"wasm-opt", "-O3", "--all-features", "dist/package.wasm", "-o", "optimised.wasm"}}).time
}

// bundleAlone has esbuild bundle the package's handlers into one file, which no build can beat.
func (b *bench) bundleAlone(dir string) time.Duration {
	var entry strings.Builder
	for _, pattern := range []string{"tools/[a-z]*.ts", "routes/[a-z]*.ts", "lifecycle.ts"} {
		handlers, _ := filepath.Glob(filepath.Join(dir, "src", pattern))
		for _, handler := range handlers {
			fmt.Fprintf(&entry, "export * as handler%d from %q;\n", entry.Len(), handler)
		}
	}
	b.write(filepath.Join(dir, "entry.js"), entry.String())
	words := []string{b.esbuild(), "entry.js", "--bundle", "--format=cjs", "--target=es2020", "--outfile=bundle.js", "--log-level=error"}
	return b.measure(quickRuns, process{dir: dir, words: words}).time
}
