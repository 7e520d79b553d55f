package web_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

// bundleModules bundles source, whose imports are relative to dir, for the guest or else for Node.
func bundleModules(t *testing.T, dir, source string, forGuest bool) []byte {
	t.Helper()
	options := bundler.GuestOptions(dir)
	options.Stdin, options.Format = &api.StdinOptions{Contents: source, ResolveDir: dir}, api.FormatCommonJS
	if forGuest {
		options.Plugins = []api.Plugin{layer.Plugin()}
	} else {
		options.Platform = api.PlatformNode
	}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		t.Fatal(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	return result.OutputFiles[0].Contents
}

func TestSlowModulesAreSameAsNode(t *testing.T) {
	programs := []string{"assert", "crypto", "stream", "subtle", "text", "util"}
	var source strings.Builder
	for _, name := range programs {
		fmt.Fprintf(&source, "module.exports.%[1]s = async () => { await (await import('./%[1]s.js')).finish?.() };\n", name)
	}
	dir := filepath.Join(testenv.Root(), "guest", "web", "testdata", "node")
	sameAsNode(t, bundleModules(t, dir, source.String(), true), bundleModules(t, dir, source.String(), false), programs)
}

func TestWhatIsLackingFailsByName(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"node_modules/old/index.js": `const fs = require('fs'), { promisify } = require('util');
			class Server extends require('node:http').Server {}
			class Agent extends require('https').Agent {}
			const read = promisify(fs.readFile), { stat } = fs.promises;
			exports.calls = [() => read('a'), stat, () => new Agent({ keepAlive: true }).destroy(), () => new Server(), () => fs.constants.R_OK | 1, () => import('net')];
			try { require('crypto'); } catch { exports.fallback = require('os').EOL; }`,
		"node_modules/new/index.js": "import fs, { rmSync } from 'node:fs'; export default [rmSync, () => fs.cpSync()];",
	})
	const source = `import { calls, fallback } from 'old'; import more from 'new'; import { createECDH } from 'node:crypto';
		import { Readable, Writable, Duplex } from 'node:stream';
		export async function run() {
			const bridges = [Readable.toWeb, Writable.fromWeb, Writable.toWeb, Duplex.fromWeb, Duplex.toWeb];
			const own = [createECDH, () => crypto.subtle.encrypt({ name: 'AES-CTR' }), () => crypto.subtle.importKey('pkcs8', 0, 'Ed448')];
			for (const call of [...calls, ...more, ...bridges, ...own]) try { await call(); } catch (error) { console.log(error.message); }
			console.log(JSON.stringify(fallback));
		}`
	want := []string{
		`fs.readFile is part of Node, and is not available in the sandbox; the dependency "old" uses it`,
		"fs.promises.stat is", "http.Server is", "fs.constants.R_OK is", "net is", "fs.rmSync is", "fs.cpSync is",
		"stream.Readable.toWeb is", "stream.Writable.fromWeb is", "stream.Writable.toWeb is", "stream.Duplex.fromWeb is", "stream.Duplex.toWeb is",
		"crypto.createECDH is", `crypto.subtle.encrypt has no "AES-CTR"`, `crypto.subtle.importKey has no "Ed448"`, `"\n"`,
	}
	got := guesttest.Open(t, embedded(t), bundleModules(t, dir, source, true)).Lines(t, "run")
	for i, start := range want {
		if i >= len(got) || !strings.HasPrefix(got[i], start) {
			t.Fatalf("line %d does not start with %q:\n%s", i+1, start, strings.Join(got, "\n"))
		}
	}
}

// The cases that Node's own versions word differently.
func TestAssertionMessages(t *testing.T) {
	const source = `import assert from 'node:assert/strict';
		const range = (length) => Array.from({ length }, (_, index) => index);
		const form = (size) => { const made = new FormData(); made.set('size', size); return made; };
		export function run() {
			for (const action of [
				() => assert.deepEqual(range(20), range(21)),
				() => assert.deepEqual({ a: new Error('one') }, { a: new Error('two') }),
				() => assert.throws(() => { throw new Error('one') }, { message: 'two' }),
				() => assert.deepEqual(new Blob(['a']), new Blob(['b'])),
				() => assert.deepEqual(form('M'), form('XL')),
				() => assert.equal({}, {}),
				() => assert(''),
			]) try { action(); } catch (error) { console.log(error.message.replace(/^Expected.*\n.*\n\n/, '').trim().replace(/\s+/g, ' ')); }
		}`
	compareLines(t, guesttest.Open(t, embedded(t), bundleModules(t, t.TempDir(), source, true)).Lines(t, "run"), []string{
		"[ 0, 1, ... 17, 18, 19, - 20 ]",
		"{ + a: [Error: one] - a: [Error: two] }",
		"{ + message: 'one' - message: 'two' }",
		"Expected values to be strictly deep-equal: Blob { size: 1, type: '' } Both print like this, and differ in what is not printed.",
		"FormData { + size: 'M' - size: 'XL' }",
		"Values have the same structure but are not reference-equal: {}",
		"The expression evaluated to a falsy value: ''",
	})
}

// Node's versions disagree on these, and some take two that differ for equal.
func TestDeepEqualSeesPrivateContents(t *testing.T) {
	const source = `import assert from 'node:assert'; import { createHash, createSecretKey } from 'node:crypto'; import { isDeepStrictEqual } from 'node:util';
		const form = (...fields) => { const made = new FormData(); for (const field of fields) made.append('a', field); return made; };
		const comparable = [
			(x) => form(x), (x) => form('a', x), (x) => form(new Blob([x])), (x) => new Blob([x]), (x) => new Blob([], { type: x }),
			(x) => new File([x], 'a'), (x) => new File([], x), (x) => new File([], 'a', { lastModified: x.charCodeAt(0) }),
			(x) => new URLSearchParams(x), (x) => new Headers({ a: x }), (x) => new Response(x), (x) => new Response(null, { headers: { a: x } }),
			(x) => new Request('http://a/', { method: 'POST', body: x }), (x) => new Request('http://a/' + x), (x) => AbortSignal.abort(x),
			(x) => new Error('a', { cause: x }), (x) => new Error('a', x === 'a' ? {} : { cause: undefined }), (x) => new AggregateError([x]), (x) => new DOMException('a', x),
			(x) => createSecretKey(x), (x) => createHash('sha256').update(x), (x) => crypto.subtle.importKey('raw', Buffer.from(x), 'HKDF', false, ['deriveBits']),
			(x) => new TextDecoder('utf-8', { fatal: x === 'a' }), (x) => new URLPattern({ pathname: x }), (x) => new WeakRef(x === 'a' ? form : assert),
			(x) => new Intl.Locale('en-' + x + 'z'), (x) => new Intl.NumberFormat('en', { useGrouping: x === 'a' }),
		];
		const opaque = [() => new WeakMap(), () => new WeakSet(), () => [1].values(), () => form('a').keys(), () => new Blob(['a']).stream(), () => [Promise.resolve()]];
		const isLooselyEqual = (a, b) => { try { return assert.deepEqual(a, b, 'no diff'), true; } catch { return false; } };
		export async function run() {
			for (const equal of [isDeepStrictEqual, isLooselyEqual]) {
				const verdicts = async (make) => { const a = await make('a'); return [a, await make('a'), await make('b')].map((other) => equal({ a }, { a: other })).join(); };
				for (const [makers, want] of [[comparable, 'true,true,false'], [opaque, 'true,false,false']]) {
					for (const [index, make] of makers.entries()) if ((await verdicts(make)) !== want) console.log(index, await verdicts(make), 'and not', want);
				}
			}
			console.log('compared');
		}`
	compareLines(t, guesttest.Open(t, embedded(t), bundleModules(t, t.TempDir(), source, true)).Lines(t, "run"), []string{"compared"})
}
