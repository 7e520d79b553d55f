package compiler

import (
	"bytes"
	"os/exec"
	"testing"

	"neuralis/internal/testenv"
)

func TestGlueIsGeneratedFromItsSource(t *testing.T) {
	testenv.Need(t, "wat2wasm")
	generated, err := exec.CommandContext(t.Context(), "wat2wasm", "glue.wat", "--output=-").Output()
	if err != nil || !bytes.Equal(generated, glueBinary) {
		t.Errorf("glue.wasm is out of date (%v): run go generate ./internal/compiler", err)
	}
}
