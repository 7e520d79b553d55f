//go:build embedengine

package pinned

import _ "embed"

//go:embed fetched/typescript/typescript-typescript-darwin-x64-*.tgz
var embeddedTypeScript string
