package build_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"time"

	"neuralis/internal/build"
	"neuralis/internal/compiler"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

func TestWhatTheTopLevelDrawsIsFreshInEachInstance(t *testing.T) {
	source := largeLibrary("steady", `globalThis.order = ["steady"]; Promise.resolve().then(() => order.push("job"));`)
	maps.Copy(source, largeLibrary("pool", `const pool = crypto.getRandomValues(new Uint32Array(8)); let used = 0; export const take = () => pool[used++];`))
	source["src/own.ts"] = `import "steady"; order.push("own"); setTimeout(() => order.push("timer"), 1);`
	source["src/old.cjs"] = `undeclared = Math.random(); module.exports = undeclared;`
	source[probe] = `import "../own"; import { take } from "pool"; import old from "../old.cjs";
		const key = crypto.randomUUID(), started = Date.now(); globalThis.kept ??= Math.random();
		let late; Promise.resolve().then(() => (late = Math.random()));
		` + says(`(await new Promise((done) => setTimeout(done, 5)), { started, order: order.join(), drawn: [key, take(), old, kept, late] })`)
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		dir := newPackage(t, source)
		built, err := build.Builder{Compiler: with}.Ensure(t.Context(), loadDir(t, dir))
		if testenv.Must(t, err); built.Module == nil {
			t.Fatalf("the build gave %q", describe(dir, built.Findings))
		}
		seen, afterBuild := map[any]bool{}, time.Now().UnixMilli()
		for range 2 {
			var answer struct {
				Value struct {
					Started int64
					Order   string
					Drawn   []any
				}
			}
			text := call(t, inGoSDK(t, built.Module, newHost()), tool("probe", "{}"))
			if json.Unmarshal([]byte(text), &answer) != nil || answer.Value.Started < afterBuild || answer.Value.Order != "steady,own,job,timer" {
				t.Errorf("got %s", text)
			}
			for _, drawn := range answer.Value.Drawn {
				seen[drawn] = true
			}
		}
		if len(seen) != 10 {
			t.Errorf("two instances drew %v", seen)
		}
	})
}

func TestAFaultInADeferredTopLevelFailsEveryCall(t *testing.T) {
	source := files{probe: plain + `if (new Date().getFullYear() > 2000) throw new Error("the licence has run out");`}
	underEachCompiler(t, source, func(t *testing.T, call func(any) string) {
		for range 2 {
			if got := call(tool("probe", "{}")); !strings.HasPrefix(got, "failed: Error: the licence has run out") {
				t.Errorf("got %s", got)
			}
		}
	})
}

func TestPortableSourceIsDeferredOnlyIfItMustBe(t *testing.T) {
	for code, want := range map[string]bool{
		plain: false,
		plain + "Promise.resolve().then(() => { globalThis.key = crypto.randomUUID() });": true,
	} {
		built, err := build.Builder{Compiler: embedded()}.Portable(t.Context(), loadDir(t, newPackage(t, files{probe: code})))
		testenv.Must(t, err)
		got := false
		for _, file := range built.Portable {
			got = got || strings.Contains(string(file.Data), "deferLoading(function")
		}
		if got != want {
			t.Errorf("%s: deferred is %v", code, got)
		}
	}
}
