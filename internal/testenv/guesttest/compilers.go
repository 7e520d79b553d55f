// Package guesttest runs a test's guest under each compiler, and in either SDK.
package guesttest

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
	"regexp"
	"sync"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
)

var (
	//go:embed globals.js
	globalFaults string
	//go:embed engine.js
	engineFaults string
)

var embedded = sync.OnceValue(func() compiler.Compiler {
	own := compiler.NewEmbedded()
	return own
})

// EachCompiler runs a subtest for each of the three. Under the last two, an export's promise is ignored, and Setup and Stages are not run.
func EachCompiler(t *testing.T, test func(t *testing.T, with compiler.Compiler)) {
	t.Helper()
	t.Run("embedded", func(t *testing.T) { test(t, embedded()) })
	t.Run("stand-in", func(t *testing.T) { test(t, StandIn()) })
	t.Run("extism-js", func(t *testing.T) { test(t, Real(t)) })
}

// Real returns the extism-js on the PATH, or skips the test.
func Real(t testing.TB) compiler.Compiler {
	t.Helper()
	if _, err := exec.LookPath(compiler.ExtismJS); err != nil {
		SkipWithoutReal(t)
	}
	program, err := compiler.New(compiler.ExtismJS, compiler.WithoutOptimizing())
	testenv.Must(t, err)
	return program
}

// SkipWithoutReal skips a test that needs the real extism-js. It does so in CI too, since no registry has that program.
func SkipWithoutReal(t testing.TB) {
	t.Helper()
	t.Skip(testenv.SkipMarker + "the real extism-js is not on the PATH")
}

// StandIn returns a hostile stand-in for extism-js 1.7.0, made from our compiler: whatever is not a primitive throws or answers wrongly.
// It proves nothing about the real program. It shows a fault at load in the first call, and it checks its stack, as the real one does not.
func StandIn() compiler.Compiler { return standIn{embedded()} }

type standIn struct{ compiler.Compiler }

var exportedFunction = regexp.MustCompile(`export function (\w+)`)

func (standIn) Name() string { return compiler.ExtismJS }

func (s standIn) Compile(ctx context.Context, program compiler.Program) (compiler.Result, error) {
	source := fmt.Appendf(nil, "%s\n%s\nconst serve = standInFor(%s);\n", engineFaults, globalFaults, document.QuoteJSON(string(program.Source)))
	for _, match := range exportedFunction.FindAllSubmatch(program.Interface, -1) {
		source = fmt.Appendf(source, "module.exports.%s = serve(%[1]q);\n", match[1])
	}
	return s.Compiler.Compile(ctx, compiler.Program{Source: fmt.Appendf(nil, "(() => {\n%s})();", source), Interface: program.Interface})
}
