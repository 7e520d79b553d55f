//go:build embedengine

package pinned

import _ "embed"

//go:embed fetched/typescript/typescript-typescript-win32-arm64-*.tgz
var embeddedTypeScript string
