package vfs

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

var windowsDevice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)`)
})

// WindowsFault says why Windows cannot hold a file or folder of this name, or returns "".
func WindowsFault(name string) string {
	switch i := strings.IndexFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"|?*\`, r) }); {
	case i >= 0 && name[i] < ' ':
		return "it has a control character"
	case i >= 0:
		return "it has the character " + name[i:i+1]
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return "it ends in a dot or a space"
	case windowsDevice().MatchString(name):
		return "it is the name of a device"
	default:
		return ""
	}
}

// FoldPath returns the same text for any two names that macOS or Windows takes for one.
func FoldPath(name string) string {
	return strings.ToLower(strings.ToUpper(norm.NFC.String(name)))
}
