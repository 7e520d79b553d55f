package kernel

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"neuralis/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite lucide.txt")

func TestIconTableIsCurrent(t *testing.T) {
	want, err := iconTable(testenv.NodeModule(t, "lucide-static"))
	testenv.Must(t, err)
	if *update {
		testenv.Must(t, os.WriteFile("lucide.txt", want, 0o644))
	}
	if !bytes.Equal([]byte(testenv.Read(t, "lucide.txt")), want) {
		t.Error("lucide.txt differs from the pinned package: run go generate ./internal/kernel")
	}
}

// iconTable has a line for each name that the package exports, aliases included: the name, and its icon's file.
func iconTable(lucide string) ([]byte, error) {
	index, err := os.ReadFile(filepath.Join(lucide, "dist", "esm", "lucide-static.mjs"))
	if err != nil {
		return nil, err
	}
	alias := regexp.MustCompile(`default as (\w+)`)
	files := map[string]string{}
	for _, export := range regexp.MustCompile(`export \{(.*)\} from './icons/(.*)\.mjs'`).FindAllStringSubmatch(string(index), -1) {
		for _, name := range alias.FindAllStringSubmatch(export[1], -1) {
			files[name[1]] = export[2]
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s exports no icon", lucide)
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text = fmt.Appendln(text, name, files[name])
	}
	return text, nil
}
