package capability

import (
	"fmt"
	"strings"
	"unicode"

	"neuralis/internal/diag"
)

// Visible writes as escapes what a terminal would act on, and also what a model reads but a
// person does not see, such as tag characters. The two joiners stay: ordinary Persian needs them.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range diag.Printable(text) {
		if (unicode.Is(unicode.Cf, r) && r != '\u200c' && r != '\u200d') || r >= '\U000e0000' && r <= '\U000e0fff' {
			fmt.Fprintf(&out, `\u{%x}`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
