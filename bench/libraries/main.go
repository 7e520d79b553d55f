// Libraries runs each file of cases/ in Node and in the sandbox, and prints the table of docs/libraries.md.
// A case's first line says what it tries, and its second imports the library.
//
// Run it from the repository's root: go run ./bench/libraries
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"neuralis/internal/bundler"
	"neuralis/internal/safewrite"
)

const home = "bench/libraries"

const (
	manifest = `{"name": "trial", "version": "1.0.0", "type": "module", "neuralis": {"runtime": {"type": "wasm"}, "access": {"trust": "trusted"}}}`
	tool     = `{"$schema": "http://json-schema.org/draft-07/schema#", "title": "Trial", "description": "Tries a library.",
		"type": "object", "properties": {}, "additionalProperties": false,
		"x-neuralis": {"operation": "trial.run", "transport": "embedded", "annotations": {"category": "read"}}}`
	handler = `import answer from "../case.js";
		export default async () => ({ content: [{ type: "text", text: JSON.stringify(await answer()) }] });`
	testing = `{"schema_version": 1, "default_scenario": "mocked", "scenarios": {"mocked": {"trust": "trusted", "http": %s}},
		"tests": [{"tool": "trial", "input": {}, "expected": {"content": [{"text": %s}]}}]}`
)

var caseHead = regexp.MustCompile(`^// (.+)\nimport .* from "(.+)";`)

func main() {
	only := flag.String("only", "*", "a pattern for the names of the cases to run")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*only); err != nil {
		log.Fatal(err)
	}
}

func run(only string) error {
	// Below home, so that packages in it find its node_modules.
	scratch, err := os.MkdirTemp(home, ".scratch-")
	if err != nil {
		return fmt.Errorf("run this from the repository's root: %w", err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	neuralis := filepath.Join(scratch, "neuralis.exe")
	_, installErr := output("npm", "install", "--prefix", home, "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
	_, buildErr := output("go", "build", "-o", neuralis, "./cmd/neuralis")
	cases, globErr := filepath.Glob(filepath.Join(home, "cases", only+".js"))
	if err := errors.Join(installErr, buildErr, globErr); err != nil {
		return err
	}
	fmt.Print("| Library | Version | Tried | Same as Node | Module, KB |\n| --- | --- | --- | --- | ---: |\n")
	for _, file := range cases {
		row, err := try(neuralis, file, filepath.Join(scratch, filepath.Base(file)))
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		fmt.Println(row)
	}
	return nil
}

// try makes a package of a case in dir, and gives its row of the table.
func try(neuralis, file, dir string) (string, error) {
	source, sourceErr := os.ReadFile(file)
	mocks, mocksErr := os.ReadFile(filepath.Join(home, "mocks.json"))
	inNode, nodeErr := output("node", filepath.Join(home, "in-node.mjs"), filepath.Base(file))
	if err := errors.Join(sourceErr, mocksErr, nodeErr); err != nil {
		return "", err
	}
	head := caseHead.FindStringSubmatch(string(source))
	if head == nil {
		return "", errors.New("it does not start with a comment and an import")
	}
	library := bundler.PackageName(head[2])
	version, err := installedVersion(library)
	if err != nil {
		return "", err
	}
	expected, _ := json.Marshal(string(inNode)) // a string cannot fail
	if _, err := safewrite.CreateAll(dir, []safewrite.File{
		{Path: "package.json", Data: []byte(manifest)},
		{Path: "tools/trial.json", Data: []byte(tool)},
		{Path: "src/tools/trial.ts", Data: []byte(handler)},
		{Path: "src/case.js", Data: source},
		{Path: "testing.json", Data: fmt.Appendf(nil, testing, mocks, expected)},
	}); err != nil {
		return "", err
	}
	same, size := "yes", ""
	if report, err := exec.Command(neuralis, "test", dir).CombinedOutput(); err != nil {
		same = "**no**"
		log.Printf("%s", report)
	}
	if module, err := os.Stat(filepath.Join(dir, ".neuralis", "local", "package.wasm")); err == nil {
		size = fmt.Sprint(module.Size() / 1000)
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s | %s |", library, version, head[1], same, size), nil
}

func installedVersion(library string) (string, error) {
	var installed struct{ Version string }
	text, err := os.ReadFile(filepath.Join(home, "node_modules", library, "package.json"))
	if err == nil {
		err = json.Unmarshal(text, &installed)
	}
	return installed.Version, err
}

func output(program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Stderr = os.Stderr
	return command.Output()
}
