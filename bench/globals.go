package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

const (
	worksHandler = `import { works } from "../works.mjs";
export default async ({ text }) => ({ content: [{ type: "text", text: "<" + await works[text]() + ">" }] });
`
	worksInNode = `import { works } from "./works.mjs";
const answers = [];
for (const [name, work] of Object.entries(works)) answers.push({ name, want: "<" + await work() + ">" });
console.log(JSON.stringify(answers));
`
)

// globals times each work of globals/works.mjs in the module that a host builds, beside our compiler's.
func (b *bench) globals() {
	if !hasExtismJS() {
		return
	}
	home := filepath.Join(b.home, "globals")
	var works []struct{ Name, Want string }
	b.check(json.Unmarshal([]byte(b.output(home, "node", "--input-type=module", "-e", worksInNode)), &works))

	local, hosted := b.withHandler(worksHandler), b.withHandler(worksHandler)
	for _, dir := range []string{local, hosted} {
		b.write(filepath.Join(dir, "src", "works.mjs"), b.read(filepath.Join(home, "works.mjs")))
	}
	b.output(local, b.neuralis, "build")
	// The host's builder is not public. The tests' stand-in bundles portable source as it does, for the real extism-js.
	kernel := b.newFolder()
	b.check(os.CopyFS(kernel, os.DirFS(filepath.Join(b.home, "..", "internal", "testenv", "testdata", "kernel"))))
	b.output(hosted, b.neuralis, "build", "--kernel", kernel, "--compiler", "extism-js")

	var calls []call
	for _, work := range works {
		args := fmt.Sprintf(`{"text":%q}`, work.Name)
		ours := b.toolCall(local, args, work.Want)
		calls = append(calls, call{Module: moduleOf(hosted), Export: ours.Export, Input: `[{},"tool0",` + args + "]", Want: work.Want}, ours)
	}
	costs := b.inJSSDK(quickRuns, calls...)
	for i, work := range works {
		b.within(work.Name+", in a host's build", costs[2*i], "our compiler's module", costs[2*i+1])
	}
}
