package build

import (
	"fmt"
	"strings"

	"neuralis/internal/build/layer"
	"neuralis/internal/compiler"
)

// withShortfall starts a build's log with what of the runtime layer the module lacks, if anything.
func withShortfall(shortfall layer.Shortfall, logs []compiler.Log) []compiler.Log {
	if len(shortfall.Features) == 0 {
		return logs
	}
	text := fmt.Sprintf("the module is built without %s, which its code mentions: %v", strings.Join(shortfall.Features, ", "), shortfall.Cause)
	return append([]compiler.Log{{Level: "warn", Text: text}}, logs...)
}
