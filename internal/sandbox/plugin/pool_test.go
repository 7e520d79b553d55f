package plugin

import (
	"testing"

	"neuralis/internal/compiler"
)

func TestAPoolSharesCodeAndNotData(t *testing.T) {
	var pool Pool
	open := func(binary []byte) *Module {
		module, err := pool.Open(t.Context(), binary)
		must(t, err)
		return module
	}
	answer := func(module *Module, export string) string {
		instance := start(t, module)
		defer instance.Close()
		output, err := instance.Call(t.Context(), export, nil)
		must(t, err)
		return string(output)
	}
	first := open(build(t, `module.exports.run = () => void Host.outputString("first");`))
	second := open(build(t, `const large = "x".repeat(1 << 20); module.exports.run = () => void Host.outputString("second " + large.length);`))
	if first.compiled != second.compiled {
		t.Error("the same code was compiled twice")
	}
	if got := answer(first, "run"); got != "first" {
		t.Errorf("the first module says %q", got)
	}
	first.Close()
	if got := answer(second, "run"); got != "second 1048576" {
		t.Errorf("the second module says %q", got)
	}

	other, err := embedded.Compile(t.Context(), compiler.Program{
		Source:    []byte(`module.exports.walk = () => void Host.outputString("other");`),
		Interface: []byte(`declare module "main" { export function walk(): I32; }`),
	})
	must(t, err)
	if got := answer(open(other.Module), "walk"); got != "other" {
		t.Errorf("a module with another interface says %q", got)
	}
}
