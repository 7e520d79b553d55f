package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	smallBuild = "`build` after an edit, small package"
	largeBuild = "`build` after an edit, large package"
	coldBuild  = "first `build`, cold cache, small package"
)

func (b *bench) builds() {
	small, large := b.smallPackage(), b.largePackage()
	smallCosts := b.warm(quickRuns,
		b.rebuild(small), b.bundleAlone(small),
		b.process(small, b.neuralis, "run", "tool", "note_find", "--args", "{}").after(b.editor(small)))
	largeCosts := b.warm(quickRuns, b.rebuild(large), b.bundleAlone(large))
	cold := b.measure(2*slowRuns+1, b.process(small, b.neuralis, "build").after(func() {
		b.check(errors.Join(os.RemoveAll(os.Getenv("NEURALIS_CACHE")), os.RemoveAll(filepath.Join(small, "dist"))))
	}))[0]

	if hasExtismJS() {
		const peer = "`extism-js` on its bundle"
		theirs := b.measure(slowRuns, b.extismJSAlone(small), b.extismJSAlone(large))
		b.faster(smallBuild, smallCosts[0], peer, theirs[0])
		b.faster(largeBuild, largeCosts[0], peer, theirs[1])
		b.faster(coldBuild, cold, peer, theirs[0])
	} else { // npm has this compiler for every machine
		const peer = "ComponentizeJS 0.23 on an echo function"
		theirs := b.measure(slowRuns, b.process(b.home, "node", filepath.Join("peers", "componentize.mjs"), filepath.Join(b.scratch, "component.wasm")))[0]
		b.faster(smallBuild, smallCosts[0], peer, theirs)
		b.faster(coldBuild, cold, peer, theirs)
	}
	b.within(smallBuild, smallCosts[0], "the esbuild binary alone", smallCosts[1])
	b.within(largeBuild, largeCosts[0], "the esbuild binary alone", largeCosts[1])
	b.within("`run tool` after an edit, small package", smallCosts[2], "`build` after an edit", smallCosts[0])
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

// extismJSAlone has extism-js compile the bundle that a build has left.
func (b *bench) extismJSAlone(dir string) work {
	return b.process(dir, "extism-js", "dist/index.js", "-i", "dist/plugin-interface.d.ts", "-o", "extism-js.wasm")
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
