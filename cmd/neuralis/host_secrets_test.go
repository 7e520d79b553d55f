//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"

	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

// carelessPackage has no lifecycle, and puts its key everywhere.
var carelessPackage = state{
	"package.json":     `{"name": "shop", "version": "1.0.0", "type": "module", "neuralis": {"runtime": {"type": "wasm"}}}`,
	"tools/probe.json": anyArgs,
	"src/tools/probe.ts": `import { secret } from "neuralis:secrets";
		const say = (text) => ({ content: [{ type: "text", text }] });
		export default async ({ act }, ctx) => {
			if (act === "host") return say(ctx.data.list().report);
			const key = secret(ctx, "SHOP_KEY");
			if (act === "throw") throw new TypeError("refused " + key);
			if (act === "reject") throw { key };
			if (act === "length") return say(String(key.length));
			ctx.log("using " + key);
			console.error({ key });
			const response = await fetch("https://api.example.com/", { headers: { authorization: key } });
			return say(await response.text());
		};`,
}

// echoingHost masks nothing. Its API repeats the key, and it holds back the first sealed file until a second writer is done.
const echoingHost = `
const files = {}, logs = [];
let sealedWrites = 0, late;
const services = {
	read: (path) => (path in files ? { ok: true, content: files[path] } : { ok: false, error: "not_found" }),
	write(path, text) {
		const count = path.startsWith("secrets/") && ++sealedWrites;
		if (count === 1) late = { [path]: text };
		else Object.assign(files, { [path]: text }, count === 2 && late);
		return { ok: true };
	},
	log: (line) => logs.push(line),
	list: () => ({ report: logs.map((line) => line.trim()).sort().join("; ") + "; stored plainly: " + JSON.stringify(files).includes("made-up") }),
};
export default {
	allowedHosts: ["*"],
	logLevel: "error",
	logger: { error: services.log },
	fetch: async (url, { headers }) => new Response("bad key " + new Headers(headers).get("authorization"), { status: 401 }),
	functions: { "extism:host/user": { async standin_ask(context, offset) {
		const [name, ...args] = context.read(offset).json();
		return context.store(JSON.stringify(services[name](...args)));
	} } },
};`

func TestSlowADeployedPackageGuardsItsSecrets(t *testing.T) {
	text := func(text string) string { return `["done",{"content":[{"type":"text","text":"` + text + `"}]}]` }
	const saved = `["done",{"status":200,"body":{"name":"SHOP_KEY","set":true}}]`
	for _, by := range []string{"our compiler", "the real extism-js"} {
		t.Run(by, func(t *testing.T) {
			t.Parallel()
			dir, path := t.TempDir(), os.Getenv("PATH")
			if by == "the real extism-js" {
				path = pathWithRealExtismJS(t)
			}
			testenv.Write(t, filepath.Join(dir, "shop"), carelessPackage)
			command := inShell(dir, "cd shop && neuralis add secret SHOP_KEY && neuralis deploy --to ../_packages --trust trusted && "+standInsBuilder+" ../_packages/shop")
			command.Env = append(command.Env, "KERNEL="+testenv.InstallKernel(t, t.TempDir()), "PATH="+path)
			if out, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			plugin := guesttest.StartInJSSDKWith(t, []byte(testenv.Read(t, dir, "_packages", "shop", "dist", "package.wasm")), echoingHost)
			for _, call := range []struct{ export, input, want string }{
				{"handleRoute", `[{"projectId": "a"}, "secrets/SHOP_KEY", "PUT", {}, {"value": "made-up-a"}]`, saved},
				{"handleRoute", `[{"projectId": "b"}, "secrets/SHOP_KEY", "PUT", {}, {"value": "made-up-bb"}]`, saved},
				{"handleTool", `[{"projectId": "a"}, "probe", {"act": "length"}]`, text("9")},
				{"handleTool", `[{"projectId": "b"}, "probe", {"act": "length"}]`, text("10")},
				{"handleTool", `[{"projectId": "a"}, "probe", {}]`, text("bad key [secret SHOP_KEY]")},
				{"handleTool", `[{"projectId": "a"}, "probe", {"act": "throw"}]`, `["threw","TypeError: refused [secret SHOP_KEY]"]`},
				{"handleTool", `[{"projectId": "a"}, "probe", {"act": "reject"}]`, `["threw","Error: Uncaught {\"key\":\"[secret SHOP_KEY]\"}"]`},
				{"handleTool", `[{}, "probe", {}]`, `["threw","Error: the secret SHOP_KEY belongs to a project, and the call names none"]`},
				{"handleTool", `[{}, "probe", {"act": "host"}]`, text("using [secret SHOP_KEY]; { key: '[secret SHOP_KEY]' }; stored plainly: false")},
			} {
				if got, err := plugin.Call(t.Context(), call.export, []byte(call.input)); err != nil || string(got) != call.want {
					t.Errorf("%s: got %s, %v\nwant %s", call.input, got, err, call.want)
				}
			}
		})
	}
}
