package lint

import (
	"strings"
	"testing"
)

func requiring(ids string) string { return toolWith("", `"requires": {"features": [`+ids+`]}, `) }

func providing(id string) string {
	return manifestWith(`"requires": {"providesFeatures": ["` + id + `"]}`)
}

func TestProviders(t *testing.T) {
	user := files{"package.json": manifestWith(""), "tools/a.json": requiring(`"other.read"`)}
	expect(t, user, `feature/unknown "other.read"`)
	expect(t, files{"a/package.json": manifestWith(""), "a/tools/a.json": requiring(`"other.read"`), "b/package.json": providing("other.read")})
	installed := with(user, files{"node_modules/other/package.json": providing("other.read")})
	expect(t, installed, `feature/unknown "other.read"`)
	expect(t, with(installed, files{"package.json": `{"name": "demo", "peerDependencies": {"other": "1"}, "neuralis": {}}`}))
	expect(t, with(user, files{"tools/a.json": requiring(`"files.read", "platform.billing", "platform.user"`)}), `feature/unknown "platform.user"`)
}

func TestFeatureHintsSuggestAndNeverFix(t *testing.T) {
	for id, hint := range map[string]string{"demo.raed": `did you mean "demo.read"`, "exec.machine": `write "machine.control"`, "packages.author": "no successor"} {
		findings := checkFiles(t, files{"package.json": providing("demo.read"), "tools/a.json": requiring(`"demo.read", "` + id + `"`)})
		if len(findings) != 1 || !strings.Contains(findings[0].Hint, hint) || findings[0].Fix != nil {
			t.Errorf("%s gives %+v", id, findings)
		}
	}
}

func TestAnUnreadFileMakesNoFeatureUnused(t *testing.T) {
	expect(t, files{"package.json": providing("demo.read"), "tools/a.json": "{"}, "json/syntax")
}

func TestCodeInTheHostsProcessMayTestAFeatureItself(t *testing.T) {
	tree := files{"package.json": `{"name": "demo", "version": "1.0.0", "scripts": {"build": "tsc"}, "files": ["dist"], "neuralis": {
		"access": {"trust": "first-party"}, "runtime": {"type": "node"}, "requires": {"providesFeatures": ["demo.read"]}}}`}
	expect(t, tree, `feature/unused "demo.read"`)
	expect(t, with(tree, files{"src/lib/gate.ts": "requireFeature(session, 'demo.read');"}))
}

func TestAModuleWithoutSourceUsesTheFeaturesOfItsRoutes(t *testing.T) {
	tree := files{
		"package.json":      manifestWith(`"runtime": {"type": "wasm"}, "requires": {"providesFeatures": ["demo.read", "demo.idle"]}`),
		"dist/package.wasm": "\x00asm\x01\x00\x00\x00", "dist/routes.json": `[{"pattern": "a", "feature": "demo.read"}]`,
	}
	expect(t, tree, `feature/unused "demo.idle"`)
}
