package compiler

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFingerprintCoversEverySourceButTests(t *testing.T) {
	hashed := ingredients()
	for _, pattern := range []string{"*.go", "*.wasm", "../wasm/*.go", "../../guest/extism/*", "../../guest/web/*.ts", "../../guest/web/*/*.ts"} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			content, err := os.ReadFile(path)
			covered := slices.ContainsFunc(hashed, func(part []byte) bool { return bytes.Equal(part, content) })
			if err != nil || covered == strings.HasSuffix(path, "_test.go") {
				t.Errorf("%s: covered is %v (%v)", path, covered, err)
			}
		}
	}
}
