package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/testenv"
)

func (b *bench) newFolder() string {
	dir, err := os.MkdirTemp(b.scratch, "package-")
	b.check(err)
	return dir
}

func (b *bench) copyPackage(from string) string {
	dir := b.newFolder()
	b.check(testenv.CopySource(from, dir))
	return dir
}

func (b *bench) smallPackage() string {
	return b.copyPackage(filepath.Join(b.home, "..", "examples", "notes"))
}

func (b *bench) largePackage() string { return b.copyPackage(filepath.Join(b.home, "large")) }

// newMark returns a text that no earlier edit has held.
func (b *bench) newMark() string {
	b.edits++
	return fmt.Sprintf("edit-%06d", b.edits)
}

func (b *bench) read(path string) string {
	text, err := os.ReadFile(path)
	b.check(err)
	return string(text)
}

func (b *bench) write(path, text string) {
	b.check(os.MkdirAll(filepath.Dir(path), 0o755))
	b.check(os.WriteFile(path, []byte(text), 0o644))
}

// toolSchema is of an ordinary size, and differs from tool to tool so that no peer can reuse its work.
const toolSchema = `{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "NAME",
  "description": "Finds the records of one kind.",
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "text": {"type": "string", "description": "What to look for."},
    "NAME_id": {"type": "string", "pattern": "^NAME-[0-9]+$"},
    "limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 10},
    "order": {"type": "string", "enum": ["newest", "oldest", "name"]},
    "tags": {"type": "array", "items": {"type": "string", "minLength": 1}, "maxItems": 8},
    "range": {"type": "object", "properties": {"from": {"type": "number"}, "to": {"type": "number"}}, "additionalProperties": false}
  },
  "required": ["text"],
  "x-neuralis": {"operation": "bench.find", "transport": "embedded", "annotations": {"category": "read", "readOnlyHint": true}}
}
`

func (b *bench) addTools(dir, prefix string, count int) {
	for i := range count {
		name := fmt.Sprintf("%s%d", prefix, i)
		b.write(filepath.Join(dir, "tools", name+".json"), strings.ReplaceAll(toolSchema, "NAME", name))
	}
}

func (b *bench) addManifest(dir, name, definition string) {
	b.write(filepath.Join(dir, "package.json"), fmt.Sprintf(`{"name": %q, "version": "1.0.0", "neuralis": {%s}}`, name, definition))
}

func (b *bench) withTools(count int) string {
	dir := b.newFolder()
	b.addManifest(dir, "tools", "")
	b.addTools(dir, "tool", count)
	return dir
}

// withFiles makes skills of two markdown files each.
func (b *bench) withFiles(count int) string {
	dir := b.newFolder()
	b.addManifest(dir, "files", "")
	for i := range count / 2 {
		folder := filepath.Join(dir, "skills", fmt.Sprint("skill", i))
		b.write(filepath.Join(folder, "SKILL.md"), fmt.Sprintf("---\nname: skill%d\ndescription: Does a thing. Use when asked to.\n---\n\nSee [the guide](guide.md).\n", i))
		b.write(filepath.Join(folder, "guide.md"), strings.Repeat("A line of advice, of an ordinary length.\n", 40))
	}
	return dir
}

func (b *bench) withPackages(count int) string {
	dir := b.newFolder()
	for i := range count {
		name := fmt.Sprint("package", i)
		b.addManifest(filepath.Join(dir, name), name, "")
		b.addTools(filepath.Join(dir, name), name+"_", 5)
	}
	return dir
}

// withEarlierRelease makes the packages "old" and "new". Every tool of the new one allows a larger limit.
func (b *bench) withEarlierRelease(tools int) string {
	dir := b.newFolder()
	for _, side := range []string{"old", "new"} {
		b.addManifest(filepath.Join(dir, side), "tools", "")
		b.addTools(filepath.Join(dir, side), "tool", tools)
	}
	schemas, _ := filepath.Glob(filepath.Join(dir, "new", "tools", "*.json"))
	for _, path := range schemas {
		b.write(path, strings.Replace(b.read(path), `"maximum": 100`, `"maximum": 200`, 1))
	}
	return dir
}

const echoHandler = "export default ({ text }: { text: string }) => ({ content: [{ type: 'text', text }] });\n"

// addHandler makes a WASM package of one tool, tool0.
func (b *bench) addHandler(dir, name, code string) {
	b.addManifest(dir, name, `"runtime": {"type": "wasm"}`)
	b.addTools(dir, "tool", 1)
	b.write(filepath.Join(dir, "src", "tools", "tool0.ts"), code)
}

func (b *bench) withHandler(code string) string {
	dir := b.newFolder()
	b.addHandler(dir, "source", code)
	return dir
}

// withSource makes an echo tool, tool0, that keeps a number of 50-function files in its bundle.
func (b *bench) withSource(files int) string {
	dir := b.newFolder()
	var imports, uses strings.Builder
	for i := range files {
		var code strings.Builder
		for j := range 50 {
			fmt.Fprintf(&code, "export function step%d(text: string): string {\n  return text.split(',').map((part) => part.trim() + '%d.%d').join(';');\n}\n", j, i, j)
		}
		b.write(filepath.Join(dir, "src", "lib", fmt.Sprintf("part%d.ts", i)), code.String())
		fmt.Fprintf(&imports, "import * as part%d from '../lib/part%d.js';\n", i, i)
		fmt.Fprintf(&uses, "part%d, ", i)
	}
	b.addHandler(dir, "source", imports.String()+"const parts: object[] = ["+uses.String()+"];\n"+
		"export default (args: { text: string }) => ({ content: [{ type: 'text', text: args.text }], parts: parts.length });\n")
	return dir
}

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
		b.addHandler(dir, name, echoHandler)
		b.addTests(dir, 5)
	}
	return root
}
