package compiler_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// No SDK passes arguments to an export, so this calls the module on V8, with a stand-in host.
func TestExportsTakeAndGiveEveryNumberType(t *testing.T) {
	result := compile(t, `module.exports = {
			sum: (a, b, c, d) => a + Number(b + 0n) + c + d,
			wide: async (x) => x + 1n,
			half: (x) => x / 2,
			status() { return this.half(-14); },
			nothing: () => "text",
		};`, `declare module "main" {
			export function sum(a: I32, b: I64, c: F32, d: F64): F64;
			export function wide(x: I64): I64;
			export function half(x: F32): F32;
			export function status(): I32;
			export function nothing(): void;
		}`)
	module := filepath.Join(t.TempDir(), "numbers.wasm")
	must(t, os.WriteFile(module, result.Module, 0o600))
	const script = `
		const standIn = new Proxy({}, { get: () => new Proxy({}, { get: () => () => 0n }) });
		const { exports: e } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(process.argv[1])), standIn);
		process.stdout.write([e.sum(-1, 2n ** 40n, 0.5, 0.25), e.wide(2n ** 62n + 1n), e.half(3), e.status(), typeof e.nothing()].join(" "));`
	output, err := exec.CommandContext(t.Context(), "node", "-e", script, module).CombinedOutput()
	if want := "1099511627775.75 4611686018427387906 1.5 -7 undefined"; err != nil || string(output) != want {
		t.Errorf("got %s (%v), want %s", output, err, want)
	}
}

// The stand-in host numbers its blocks as js-sdk does, where a module frees its own at the end of a call.
func TestACallingModuleKeepsItsBlocks(t *testing.T) {
	result := compile(t, `const make = () => Memory.fromString("abc").offset;
		module.exports = { give: make, take(text) { Memory.find(text); }, keep() { make(); } };`,
		`declare module "main" { export function give(): PTR; export function take(text: PTR); export function keep(): I32; }`)
	module := filepath.Join(t.TempDir(), "callee.wasm")
	must(t, os.WriteFile(module, result.Module, 0o600))
	const script = `
		let serial = 0n, freed = [];
		const env = { alloc: () => ++serial << 48n, length: () => 3n, free: (address) => freed.push(address >> 48n) };
		const standIn = new Proxy({}, { get: () => new Proxy({}, { get: (_, name) => env[name] ?? (() => 0n) }) });
		const { exports: e } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(process.argv[1])), standIn);
		e.take(e.give());
		e.keep();
		process.stdout.write("freed " + freed);`
	output, err := exec.CommandContext(t.Context(), "node", "-e", script, module).CombinedOutput()
	if err != nil || string(output) != "freed 2" {
		t.Errorf("got %s (%v)", output, err)
	}
}
