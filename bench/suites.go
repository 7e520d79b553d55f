package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
)

func (b *bench) writeJSON(path string, value any) {
	text, err := json.MarshalIndent(value, "", "  ")
	b.check(err)
	b.write(path, string(text))
}

func (b *bench) addTests(dir string, count int) {
	var tests []object
	for i := range count {
		text := object{"text": fmt.Sprint("echo ", i)}
		tests = append(tests, object{"name": text["text"], "tool": "tool0", "input": text, "expected": object{"content": []object{text}}})
	}
	b.writeJSON(filepath.Join(dir, "testing.json"), object{"schema_version": 1, "tests": tests})
}

func (b *bench) withTests(count int) string {
	dir := b.withSource(0)
	b.addTests(dir, count)
	return dir
}

// withMocks makes one test, whose tool requests each mock's URL.
func (b *bench) withMocks(count int) string {
	dir := b.withHandler(fmt.Sprintf(`export default async () => {
  for (let i = 0; i < %d; i++) if (await (await fetch("https://api.example.com/items/" + i)).text() !== "item " + i) throw new Error("wrong mock");
  return { content: [] };
};`, count))
	var mocks []object
	for i := range count {
		mocks = append(mocks, object{"url": fmt.Sprint("https://api.example.com/items/", i), "body": fmt.Sprint("item ", i)})
	}
	b.writeJSON(filepath.Join(dir, "testing.json"), object{
		"schema_version": 1, "default_scenario": "api", "scenarios": object{"api": object{"trust": "trusted", "http": mocks}},
		"tests": []object{{"tool": "tool0", "input": object{"text": ""}}},
	})
	return dir
}

// withWorkspace makes an npm workspace of echo packages, each with five tests.
func (b *bench) withWorkspace(count int) string {
	root := b.newFolder()
	b.write(filepath.Join(root, "package.json"), `{"private": true, "workspaces": ["packages/*"]}`)
	for i := range count {
		name := fmt.Sprint("package", i)
		dir := filepath.Join(root, "packages", name)
		b.addHandler(dir, name, "export default ({ text }) => ({ content: [{ type: 'text', text }] });\n")
		b.addTests(dir, 5)
	}
	return root
}
