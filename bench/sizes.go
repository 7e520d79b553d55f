package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// sizes sets our modules, and the estimate of a host's, beside what the real extism-js makes.
func (b *bench) sizes() {
	if !hasExtismJS() {
		return
	}
	const ownSource = "`extism-js` on the author's own source"
	small := b.smallPackage()
	for _, sample := range []struct{ name, dir string }{{"large", b.largePackage()}, {"small", small}} {
		deployed, estimate := b.deployed(sample.dir)
		onHost, plain := b.sizeByExtismJS(deployed), b.sizeByExtismJS(sample.dir)
		b.share("host's module, "+sample.name+" package", onHost, ownSource, plain)
		b.share("`deploy`'s estimate, "+sample.name+" package", estimate, "the host's module", onHost)
	}
	b.output(small, b.neuralis, "build")
	b.output(small, "extism-js", "dist/index.js", "-i", "dist/plugin-interface.d.ts", "-o", "same-bundle.wasm")
	const local = "local module, small package"
	b.share(local, b.sizeOf(moduleOf(small)), "`extism-js` on its bundle", b.sizeOf(filepath.Join(small, "same-bundle.wasm")))
	b.share(local, b.sizeOf(moduleOf(small)), ownSource, b.sizeOf(filepath.Join(small, "extism-js.wasm")))
}

// deployed deploys a package, and returns its folder and the size that `deploy` expects of the host's module.
func (b *bench) deployed(dir string) (folder string, estimate int64) {
	var result struct {
		Folder          string
		HostModuleBytes int64
	}
	if out := b.output(dir, b.neuralis, "deploy", "--to", b.newFolder(), "--format", "json"); b.err == nil {
		b.check(json.Unmarshal([]byte(out), &result))
	}
	return result.Folder, result.HostModuleBytes
}

// sizeByExtismJS builds a package's handlers as a host does, with esbuild and then extism-js, but without the host's small dispatcher.
func (b *bench) sizeByExtismJS(dir string) int64 {
	if b.err != nil {
		return 0
	}
	b.bundleAlone(dir)()
	b.write(filepath.Join(dir, "bundle.d.ts"), `declare module "main" { export function handleTool(): I32; }`)
	b.output(dir, "extism-js", "bundle.js", "-i", "bundle.d.ts", "-o", "extism-js.wasm")
	return b.sizeOf(filepath.Join(dir, "extism-js.wasm"))
}

func (b *bench) sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if b.check(err); err != nil {
		return 0
	}
	return info.Size()
}

// share adds a row that compares two sizes in bytes.
func (b *bench) share(work string, ours int64, peer string, theirs int64) {
	size := func(bytes int64) string { return fmt.Sprintf("%.2f MB", float64(bytes)/1e6) }
	b.comparisons = append(b.comparisons, comparison{work, size(ours), peer, size(theirs), fmt.Sprintf("%.0f%% of it", 100*float64(ours)/float64(theirs))})
}
