package build_test

import (
	"testing"

	"neuralis/internal/build"
	"neuralis/internal/self"
)

func TestAPackageThatReachesNoFeatureStaysSmall(t *testing.T) {
	if size := len(mustBuild(t, newPackage(t, files{probe: plain})).Module); size > 935_000 {
		t.Errorf("the module has %d bytes", size)
	}
}

func TestDistIsJudgedWithoutPinnedPackages(t *testing.T) {
	dir := newPackage(t, files{probe: says(`await new Promise((done) => setTimeout(done, 1, new URLPattern("http://a/:id").pathname))`)})
	if got := call(t, inGoSDK(t, mustBuild(t, dir).Module, newHost()), tool("probe", "{}")); got != value(`"/:id"`) {
		t.Errorf("got %s", got)
	}
	t.Setenv("PATH", "")
	ctx := self.WithPaths(t.Context(), self.Paths{})
	if state, err := build.State(ctx, loadDir(t, dir)); state != build.Fresh {
		t.Errorf("the state is %v, %v", state, err)
	}
}

func TestSlowBrowserFieldIsIgnoredOnlyInListedPackages(t *testing.T) {
	source := files{
		probe: "import a from 'turndown'; import b from 'other'; import c from 'universal-github-app-jwt';\n" + says("[a, b, c]"),
		"node_modules/universal-github-app-jwt/package.json": `{"imports": {"#crypto": {"node": "./node.js", "default": "./web.js"}}}`,
		"node_modules/universal-github-app-jwt/index.js":     "export { default } from '#crypto';",
		"node_modules/universal-github-app-jwt/node.js":      "export default 'node';",
		"node_modules/universal-github-app-jwt/web.js":       "export default 'web';",
		"node_modules/parser/index.js":                       "module.exports = 'parser';",
	}
	for _, name := range []string{"turndown", "other"} {
		source["node_modules/"+name+"/package.json"] = `{"main": "main.js", "browser": {"./main.js": "./page.js", "parser": false}}`
		source["node_modules/"+name+"/main.js"] = "module.exports = require('parser');"
		source["node_modules/"+name+"/page.js"] = "module.exports = 'page';"
	}
	if got := call(t, inGoSDK(t, mustBuild(t, newPackage(t, source)).Module, newHost()), tool("probe", "{}")); got != value(`["parser","page","node"]`) {
		t.Errorf("got %s", got)
	}
}

func TestJsonwebtokenFindsItsFeaturesWithNoVersionOfNode(t *testing.T) {
	t.Parallel()
	const test = "module.exports = process.version !== '';"
	source := files{
		probe:                                "import jwt from 'jsonwebtoken'; import other from 'other/lib/psSupported.js';\n" + says("[jwt, other]"),
		"node_modules/jsonwebtoken/index.js": "module.exports = [require('./lib/psSupported'), require('./lib/asymmetricKeyDetailsSupported')];",
		"node_modules/jsonwebtoken/lib/psSupported.js":                   test,
		"node_modules/jsonwebtoken/lib/asymmetricKeyDetailsSupported.js": test,
		"node_modules/other/lib/psSupported.js":                          test,
		"node_modules/other/package.json":                                "{}",
		"node_modules/jsonwebtoken/package.json":                         "{}",
	}
	if got := call(t, inGoSDK(t, mustBuild(t, newPackage(t, source)).Module, newHost()), tool("probe", "{}")); got != value(`[[true,true],false]`) {
		t.Errorf("got %s", got)
	}
}

func TestNodesModulesWinOverShimsForBrowsers(t *testing.T) {
	t.Parallel()
	source := files{
		probe:                                  "import lib from 'lib'; import iconv from 'iconv-lite';\n" + says("[lib, iconv]"),
		"node_modules/lib/package.json":        `{"browser": {"querystring": "shim", "path": false, "url": "./url.js", "crypto": false}}`,
		"node_modules/lib/url.js":              "module.exports = 'own';",
		"node_modules/buffer/package.json":     "{}",
		"node_modules/shim/index.js":           "module.exports = 'shim';",
		"node_modules/buffer/index.js":         "module.exports = 'shim';",
		"node_modules/iconv-lite/package.json": `{"exports": {"browser": "./web.js", "node": "./node.js", "default": "./web.js"}}`,
		"node_modules/iconv-lite/node.js":      "module.exports = 'node';",
		"node_modules/iconv-lite/web.js":       "module.exports = 'web';",
		"node_modules/lib/index.js": `module.exports = [require("buffer").Buffer === Buffer, require("querystring").escape(" "), require("path").sep,
			require("buffer/"), require("url"), require("crypto")];`,
	}
	if got := call(t, inGoSDK(t, mustBuild(t, newPackage(t, source)).Module, newHost()), tool("probe", "{}")); got != value(`[[true,"%20","/","shim","own",{}],"node"]`) {
		t.Errorf("got %s", got)
	}
}
