package bundle

import (
	"bytes"

	"neuralis/internal/build/layer"
)

// The bundle is the body of one function. At the top of a script, a file's own `const fetch` or `const crypto`
// would replace the global of that name for every file.
const (
	loadFunction = "__load"
	scopeStart   = "(function " + loadFunction + "() {"
	scopeEnd     = "})();"
)

// withStrictMode gives ES modules the strict mode that bundling takes from them. The directive cannot be undone
// for a part of the function, so a bundle with a CommonJS file, which may rely on sloppy mode, goes without.
// No code moves to another line.
func withStrictMode(source []byte) []byte {
	const wrapper = "__commonJS({\n"
	if wrapped := bytes.Count(source, []byte(wrapper)); wrapped > 0 && wrapped > bytes.Count(source, []byte(wrapper+`  "`+layer.ModuleNamespace+":")) {
		return source
	}
	return bytes.Replace(source, []byte(scopeStart), []byte(scopeStart+` "use strict";`), 1)
}
