package pack

import (
	"bytes"
	"crypto/x509"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/archive"
)

// clutter is what no archive takes and nobody misses. Most of it is npm's list.
var clutter = sync.OnceValue(func() patterns {
	return parseIgnoreFile(".", strings.Join([]string{
		"node_modules", ".git", ".neuralis", ".neuralis-*", ".svn", ".hg", "CVS/", ".npmignore", ".gitignore",
		".DS_Store", "._*", ".*.swp", "*.orig", "npm-debug.log", "/dist/.*",
		"/package-lock.json", "/yarn.lock", "/pnpm-lock.yaml", "/bun.lockb",
	}, "\n"))
})

// privateByName says why a file or folder of this name stays out whatever "files" says, or gives "".
func privateByName(name string) string {
	base := strings.ToLower(path.Base(name))
	switch {
	case strings.HasPrefix(base, ".env") || path.Ext(base) == ".env":
		return "it is an environment file"
	case slices.Contains([]string{".key", ".pub", ".p12", ".pfx", ".jks", ".ppk"}, path.Ext(base)),
		slices.Contains([]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".ssh", ".gnupg"}, base):
		return "it is named like a key"
	case slices.Contains([]string{".npmrc", ".netrc", ".git-credentials", ".aws"}, base):
		return "it is where logins are kept"
	default:
		return ""
	}
}

// privateByContent is privateByName for what a file holds.
func privateByContent(data []byte) string {
	if holdsPrivateKey(data) {
		return "it holds a private key"
	}
	if archive.IsSigned(bytes.NewReader(data)) {
		return "it is a signed archive itself"
	}
	return ""
}

// keyBody follows a PEM key's first line, in a key file or in a string. Prose and parsers that only name the line have none.
var keyBody = sync.OnceValue(func() *regexp.Regexp {
	const gap = `(?:[\s"'+,>]|\\+[nr])`
	return regexp.MustCompile(`^(?: BLOCK)?-----` + gap + `*(?:[\w-]+: [^\n\\]*` + gap + `+)*[A-Za-z0-9+/]{20}`)
})

func holdsPrivateKey(data []byte) bool {
	if _, err := x509.ParsePKCS8PrivateKey(data); err == nil {
		return true
	}
	for {
		_, rest, found := bytes.Cut(data, []byte("PRIVATE KEY"))
		if !found {
			return false
		}
		if keyBody().Match(rest[:min(len(rest), 512)]) {
			return true
		}
		data = rest
	}
}
