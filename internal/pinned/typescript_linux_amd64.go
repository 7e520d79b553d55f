//go:build embedengine

package pinned

import _ "embed"

//go:embed fetched/typescript/typescript-typescript-linux-x64-*.tgz
var embeddedTypeScript string
