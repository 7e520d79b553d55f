package main

// The inputs of the scaling table that grow in one particular way.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// numbered joins count copies of a text, each with its number in the place of #.
func numbered(count int, text, separator string) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(copies, separator)
}

// writeNumbered writes count files, each with its number in the place of # in its name and its text.
func (b *bench) writeNumbered(dir string, count int, name, text string) {
	for i := range count {
		number := strings.NewReplacer("#", fmt.Sprint(i))
		b.write(filepath.Join(dir, number.Replace(name)), number.Replace(text))
	}
}

func (b *bench) withHandlers(count int) string {
	dir := b.withHandler(echoHandler)
	b.addTools(dir, "tool", count)
	b.writeNumbered(dir, count, "src/tools/tool#.ts", echoHandler)
	return dir
}

func (b *bench) withRoutes(count int) string {
	dir := b.withHandler(echoHandler)
	b.writeNumbered(dir, count, "src/routes/route#.ts", "export const pattern = 'items#/:id';\nexport const GET = () => ({ status: 200, body: # });\n")
	return dir
}

func (b *bench) withWarnings(count int) string {
	return b.withHandler("export default () => ({ content: [], settings: [\n" + numbered(count, "  process.env.SETTING_#", ",\n") + "] });\n")
}

// withSlips makes tools that each have a trailing comma.
func (b *bench) withSlips(count int) string {
	dir := b.withTools(0)
	b.writeNumbered(dir, count, "tools/tool#.json", strings.NewReplacer("NAME", "tool#", `["text"]`, `["text",]`, "schema#", `schema\u0023`).Replace(toolSchema))
	return dir
}

// withLongerEnum makes the packages "old" and "new". The new one's enum has one more value, in front.
func (b *bench) withLongerEnum(values int) string {
	dir := b.withEarlierRelease(1)
	for side, first := range map[string]string{"old": "", "new": `"another", `} {
		path := filepath.Join(dir, side, "tools", "tool0.json")
		b.write(path, strings.Replace(b.read(path), `"newest"`, first+numbered(values, `"order#"`, ", "), 1))
	}
	return dir
}

func (b *bench) withPlugin(files int) string {
	dir := b.withFiles(files)
	b.check(os.Remove(filepath.Join(dir, "package.json")))
	return dir
}

func (b *bench) withToolList(tools int) string {
	dir := b.withHandler(echoHandler)
	b.write(filepath.Join(dir, "list.json"), `{"tools": [`+numbered(tools, `{"name": "records.find#", "description": "Finds records.",
  "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}, "projectId": {"type": "string"}}}}`, ",\n")+"]}")
	return dir
}

func (b *bench) withAPI(operations int) string {
	dir := b.withHandler(echoHandler)
	b.write(filepath.Join(dir, "api.json"), `{"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "servers": [{"url": "https://api.example.com"}], "paths": {`+
		numbered(operations, `"/shops/{shop}/items#": {"get": {"operationId": "list#", "summary": "Lists items",
  "parameters": [{"name": "shop", "in": "path", "required": true, "schema": {"type": "string"}}, {"name": "page", "in": "query", "schema": {"type": "integer"}}],
  "responses": {"200": {"description": "The items.", "content": {"application/json": {"schema": {"$ref": "\u0023/components/schemas/Item#"}}}}}}}`, ",\n")+
		`}, "components": {"schemas": {`+numbered(operations, `"Item#": {"type": "object", "properties": {"name": {"type": "string"}, "price#": {"type": "number"}}}`, ",\n")+"}}}")
	return dir
}

func (b *bench) withComponents(count int) string {
	dir := b.newFolder()
	b.addManifest(dir, "screens", `"access": {"trust": "first-party"}, "app": {"module": {"entry": "dist/app/host.js"}}`)
	b.writeNumbered(dir, count, "app/Screen#.tsx", "export const Screen# = () => <p>Screen #</p>;\n")
	b.write(filepath.Join(dir, "app", "host.tsx"), numbered(count, "import { Screen# } from './Screen#';\n", "")+
		"export function installScreensHostComponents({ registry }) {\n"+
		numbered(count, "  registry.register({ packageSlug: 'screens', componentImport: 'screens/app/Screen#', Component: Screen# });\n", "")+"}\n")
	return dir
}

func (b *bench) withScript(exports int) string {
	dir := b.newFolder()
	b.write(filepath.Join(dir, "index.js"), "module.exports = {\n"+numbered(exports, "  answer#() { Host.outputString('#'); },\n", "")+"};\n")
	b.write(filepath.Join(dir, "index.d.ts"), "declare module 'main' {\n"+numbered(exports, "  export function answer#(): I32;\n", "")+"}\n")
	return dir
}

func (b *bench) withArguments(kilobytes int) string {
	dir := b.withHandler(echoHandler)
	b.writeJSON(filepath.Join(dir, "arguments.json"), object{"text": strings.Repeat("Ten bytes.", 100*kilobytes)})
	return dir
}

func (b *bench) withTestFile(tests int) string {
	dir := b.withHandler(echoHandler)
	b.write(filepath.Join(dir, "src", "echo.test.ts"), "import { callTool, expect, test } from 'neuralis:test';\n"+
		numbered(tests, "test('echo #', async () => expect(await callTool('tool0', { text: '#' })).toMatchObject({ content: [{ text: '#' }] }));\n", ""))
	return dir
}

func (b *bench) withTestedSource(files int) string {
	dir := b.withSource(files)
	b.addTests(dir, 1)
	return dir
}

// withCapability makes the workspaces "old" and "new", a registry that has the old one, and a draft that enables it.
func (b *bench) withCapability(tools int) string {
	dir := b.newFolder()
	for _, side := range []string{"old", "new"} {
		b.writeJSON(filepath.Join(dir, side, "capability.json"), object{
			"slug": "orders", "name": "Orders", "description": "Finds orders.", "category": "general", "egress_domains": []string{"api.example.com"},
		})
		b.write(filepath.Join(dir, side, "variables.json"), "["+numbered(tools, `{"name": "order#", "type": "string"}`, ",\n")+"]")
		b.write(filepath.Join(dir, side, "tools.json"), "["+numbered(tools, `{"kind": "manual", "name": "find#", "description": "Finds an order.",
  "config": {"method": "GET", "url": "https://api.example.com/`+side+`/#"}, "capture": {"order#": "$.data.id"}}`, ",\n")+"]")
	}
	b.write(filepath.Join(dir, "draft.json"), `{"stages": [{"id": "main", "type": "conversational", "config": {"tools": ["capability:orders"]}}]}`)
	b.output(dir, b.neuralis, "capability", "publish", "old", "--registry", "registry")
	return dir
}
