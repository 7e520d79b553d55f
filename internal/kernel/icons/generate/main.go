// Generate writes the table of icon names from the pinned lucide-static package: go run ./generate PACKAGE OUTPUT.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate PACKAGE OUTPUT")
	}
	text, err := table(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], text, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// table has a line for each name that the package exports, aliases included: the name, and its icon's file.
func table(lucide string) ([]byte, error) {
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
