//go:build unix

package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/build/abi"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

const standInsBuilder = "node $KERNEL/dist/src/cli/neuralis-build.js"

const anyArgs = `{"$schema": "http://json-schema.org/draft-07/schema#", "title": "A tool", "description": "Counts.", "type": "object",
	"properties": {}, "additionalProperties": false, "x-neuralis": {"operation": "tally.count", "transport": "embedded", "annotations": {"category": "read"}}}`

// awkwardPackage has what a naive builder gets wrong: a dependency with only a "main", in sloppy mode and with a global
// that the stand-in's dispatcher has too, state that handlers share, timers, an alias from tsconfig.json, and a gate and a method that are re-exported.
var awkwardPackage = state{
	"package.json": `{"name": "@acme/tally", "version": "1.0.0", "type": "module", "dependencies": {"shout": "1.0.0"},
		"neuralis": {"runtime": {"type": "wasm"}, "requires": {"providesFeatures": ["tally.read"]}}}`,
	"tsconfig.json":                   `{"compilerOptions": {"strict": true, "paths": {"@lib/*": ["./src/lib/*"]}}}`,
	"node_modules/shout/package.json": `{"name": "shout", "main": "lib.js"}`,
	"node_modules/shout/lib.js":       "exports.shout = function (text) { with ({ mark: '!' }) ask = text.toUpperCase() + mark; return ask; };",
	"tools/tally_add.json":            anyArgs,
	"src/lib/tally.ts": `export const counted: string[] = [];
		export const gate = "tally.read";
		export const read = (req, state) => ({ status: 200, headers: new Headers({ a: "b" }), body: { counted, state, id: req.query.id } });`,
	"src/lifecycle.ts": `export default { init: (ctx) => new Promise((done) => setTimeout(() => done(ctx.data.read("seed.txt").content), 1)) };`,
	"src/tools/tally_add.ts": `import { shout } from "shout";
		import { counted } from "@lib/tally";
		export default async (args, ctx) => {
			await new Promise((done) => setTimeout(done, 1));
			const { name } = new URLPattern({ pathname: "/:name" }).exec({ pathname: args.path }).pathname.groups;
			return { content: [{ type: "text", text: counted.push(shout(name)) + " by " + ctx.session.userId + ctx.data.read("").content[1] }] };
		};`,
	"src/tools/tally_add.test.ts": `import "vitest";`,
	"src/routes/tally.ts":         `export { gate as feature, read as GET } from "../lib/tally"; export const pattern = "/tally/:id";`,
}

func TestBothPathsToAHostGiveAModuleInTheStandInsWireFormat(t *testing.T) {
	const deployThenBuild = "neuralis deploy tally --to _packages && rm -r tally && " + standInsBuilder + " _packages/acme-tally"
	for _, c := range []struct{ name, commands, built string }{
		{"the host's builder", `neuralis build tally --kernel "$KERNEL"`, "tally"},
		{"deploy with the kernel", `neuralis deploy tally --to _packages --kernel "$KERNEL"`, "_packages/acme-tally"},
		{"deploy, then the stand-in's own build", deployThenBuild, "_packages/acme-tally"},
		{"deploy, then that build with the real extism-js", deployThenBuild, "_packages/acme-tally"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testenv.Write(t, filepath.Join(dir, "tally"), awkwardPackage)
			command := inShell(dir, c.commands)
			command.Env = append(command.Env, "KERNEL="+testenv.InstallKernel(t, t.TempDir()))
			if strings.Contains(c.name, "real") {
				command.Env = append(command.Env, "PATH="+pathWithRealExtismJS(t))
			}
			if out, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if got, want := testenv.Read(t, dir, c.built, "dist", "routes.json"), `{"table":[{"path":"tally/:id","gate":"tally.read","verbs":["GET"]}]}`; got != want {
				t.Errorf("routes.json is %s, want %s", got, want)
			}
			plugin := guesttest.StartInJSSDK(t, []byte(testenv.Read(t, dir, c.built, "dist", "package.wasm")), []abi.Function{{
				Name: "standin_ask", Handle: func(_ context.Context, request []byte) []byte {
					return []byte(`{"ok": true, "content": ` + string(request) + `}`)
				},
			}})
			for _, call := range []struct{ export, input, want string }{
				{"handleTool", `[{"userId": "ann"}, "tally_add", {"path": "/one"}]`, `["done",{"content":[{"type":"text","text":"1 by ann"}]}]`},
				{"handleTool", `[{"userId": "bo"}, "tally_add", {"path": "/two"}]`, `["done",{"content":[{"type":"text","text":"2 by bo"}]}]`},
				{"handleRoute", `[{}, "tally/:id", "GET", {"id": "7"}]`,
					`["done",{"status":200,"body":{"counted":["ONE!","TWO!"],"state":["read","seed.txt"],"id":"7"},"headers":{"a":"b"}}]`},
			} {
				if got, err := plugin.Call(t.Context(), call.export, []byte(call.input)); err != nil || string(got) != call.want {
					t.Errorf("%s: got %s, %v\nwant %s", call.input, got, err, call.want)
				}
			}
		})
	}

	t.Run("the stand-in cannot build the author's own source", func(t *testing.T) {
		t.Parallel()
		dir := testenv.Dir(t, awkwardPackage)
		testenv.Must(t, os.Remove(filepath.Join(dir, "src", "tools", "tally_add.test.ts")))
		command := inShell(dir, standInsBuilder)
		command.Env = append(command.Env, "KERNEL="+testenv.InstallKernel(t, t.TempDir()))
		if out, err := command.CombinedOutput(); err == nil || !strings.Contains(string(out), `Could not resolve "shout"`) {
			t.Errorf("%v\n%s", err, out)
		}
	})
}

// mockedHost gives js-sdk the stand-in kernel's one host function, and a fetch that answers as GitHub and Stripe do.
const mockedHost = `
let refunds = 0;
const answers = {
	"GET https://api.github.com/repos/acme/rocket": () => Response.json({ stargazers_count: 42 }),
	"POST https://api.stripe.com/v1/refunds": ({ headers, body }) => {
		if (++refunds === 1) return Response.json({ error: { type: "api_error" } }, { status: 503 });
		const amount = new URLSearchParams(Buffer.from(body).toString()).get("amount");
		return Response.json({ id: "re_" + refunds, amount, currency: "eur", status: new Headers(headers).get("authorization") });
	},
};
const files = {};
const services = {
	context: () => ({ trust: "trusted" }),
	read: (path) => ({ ok: path in files, content: files[path], error: "not_found" }),
	write: (path, text) => ((files[path] = text), { ok: true }),
};
export default {
	allowedHosts: ["*"],
	fetch: async (url, init) => answers[init.method + " " + url](init),
	functions: { "extism:host/user": { async standin_ask(context, offset) {
		const [name, ...args] = context.read(offset).json();
		return context.store(JSON.stringify(services[name](...args)));
	} } },
};`

func TestSlowTheTutorialAndRefundsAnswerOnceDeployed(t *testing.T) {
	type call struct{ export, input, want string }
	text := func(text string) string { return `["done",{"content":[{"type":"text","text":"` + text + `"}]}]` }
	var tutorial strings.Builder
	for _, block := range shownBlocks(testenv.Read(t, testenv.Root(), "docs", "tutorial.md")) {
		if c := block.commands; strings.HasPrefix(c, "cat >") || strings.Contains(c, "neuralis init") || strings.Contains(c, "neuralis add") {
			tutorial.WriteString(c)
		}
	}
	for id, c := range map[string]struct {
		create string
		calls  []call
	}{
		"stars": {tutorial.String(), []call{
			{"handleRoute", `[{"projectId": "shop"}, "secrets/GITHUB_TOKEN", "PUT", {}, {"value": "made-up-token"}]`, `["done",{"status":200,"body":{"name":"GITHUB_TOKEN","set":true}}]`},
			{"handleTool", `[{"projectId": "shop"}, "stars_count", {"owner": "acme", "repo": "rocket"}]`, `["done",{"content":[{"type":"text","text":"acme/rocket has 42 stars."}],"isError":false}]`},
		}},
		"refunds": {`cd refunds && ln -s "$REPO/node_modules" .`, []call{
			{"handleRoute", `[{"projectId": "shop"}, "secrets/STRIPE_KEY", "PUT", {}, {"value": "rk_new"}]`, `["done",{"status":200,"body":{"name":"STRIPE_KEY","set":true}}]`},
			{"handleTool", `[{"projectId": "shop"}, "charge_refund", {"charge": "ch_2", "amount": 500}]`, text("re_2: 500 eur, Bearer [secret STRIPE_KEY]")},
		}},
	} {
		for _, by := range []string{"our compiler", "the real extism-js"} {
			t.Run(id+" by "+by, func(t *testing.T) {
				t.Parallel()
				dir, path := t.TempDir(), os.Getenv("PATH")
				if by == "the real extism-js" {
					path = pathWithRealExtismJS(t)
				}
				testenv.Must(t, testenv.CopySource(filepath.Join(testenv.Root(), "examples", "refunds"), filepath.Join(dir, "refunds")))
				command := inShell(dir, "set -e\n"+c.create+"\nneuralis deploy --to ../_packages --trust trusted\n"+standInsBuilder+" ../_packages/"+id)
				command.Env = append(command.Env, "KERNEL="+testenv.InstallKernel(t, t.TempDir()), "REPO="+testenv.Root(), "PATH="+path)
				if out, err := command.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, out)
				}
				plugin := guesttest.StartInJSSDKWith(t, []byte(testenv.Read(t, dir, "_packages", id, "dist", "package.wasm")), mockedHost)
				for _, call := range c.calls {
					if got, err := plugin.Call(t.Context(), call.export, []byte(call.input)); err != nil || string(got) != call.want {
						t.Errorf("%s: got %s, %v\nwant %s", call.input, got, err, call.want)
					}
				}
			})
		}
	}
}
