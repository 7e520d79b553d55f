//go:build !embedengine

package pinned

import "embed"

// embedded is empty: only the build tag embedengine puts the packages in the binary.
var embedded embed.FS
