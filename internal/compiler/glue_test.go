package compiler

import (
	"bytes"
	"os/exec"
	"testing"
)

func TestGlueIsGeneratedFromItsSource(t *testing.T) {
	if _, err := exec.LookPath("wat2wasm"); err != nil {
		t.Skip("wat2wasm, from WABT, is not installed")
	}
	generated, err := exec.CommandContext(t.Context(), "wat2wasm", "glue.wat", "--output=-").Output()
	if err != nil || !bytes.Equal(generated, glueBinary) {
		t.Errorf("glue.wasm is out of date (%v): run go generate ./internal/compiler", err)
	}
}
