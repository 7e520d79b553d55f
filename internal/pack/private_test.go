package pack

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"neuralis/internal/testenv"
)

func TestCopiesOfPrivateFilesArePrivate(t *testing.T) {
	for _, name := range []string{
		"prod.env.bak", "app.env.production", "prod.env~", ".npmrc.bak", ".npmrc.old.2", ".npmrc copy 2", ".netrc (1)", "#.npmrc#", "id_rsa.bak", "id_rsa_old",
		"release.key.backup", ".dev.vars", ".dev.vars.staging", ".pypirc", "_netrc", ".pgpass", "home/.kube/config", ".kube/config.bak", ".docker/config.json",
	} {
		if privateByName(name) == "" {
			t.Errorf("%s would be packed", name)
		}
	}
	for _, name := range []string{"src/env.ts", "app.env.ts", "vite.env.d.ts", "process.env.md", "config", "notes.bak", "keys.md", "environment", "2026", "~"} {
		if reason := privateByName(name); reason != "" {
			t.Errorf("%s: %s", name, reason)
		}
	}
}

func TestAKeyIsFoundInACommentAndInUTF16(t *testing.T) {
	key := testenv.Read(t, "../archive/testdata/test-only.key")
	frame := "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----\n" + strings.Repeat("/", 40)
	forms := map[string]func(string) string{}
	for _, mark := range []string{"# ", "#", "// ", "//", " * ", "-- ", "; ", "REM ", "> "} {
		forms[mark] = func(text string) string { return mark + strings.ReplaceAll(text, "\n", "\r\n"+mark) }
	}
	for name, order := range map[string]unicode.Endianness{"little": unicode.LittleEndian, "big": unicode.BigEndian} {
		forms[name] = func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for name, form := range forms {
		if !holdsPrivateKey([]byte(form(key))) || holdsPrivateKey([]byte(form(frame))) {
			t.Errorf("%q: the key must be found, and the empty frame must not", name)
		}
	}
}

func TestALinkDoesNotBringBackAnExcludedFile(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"package.json": `{"name": "a", "files": ["skill"], "neuralis": {}}`, ".gitignore": "/shared/clients.csv",
		"shared/clients.csv": "", "shared/style.txt": "", "skill/own.txt": "",
	})
	testenv.Link(t, dir, map[string]string{"skill/shared": "../shared", "skill/list.csv": "../shared/clients.csv"})
	taken, withheld := selected(t, dir)
	expectPaths(t, taken, "package.json skill/own.txt skill/shared/style.txt")
	expectPaths(t, withheld, "skill/list.csv skill/shared/clients.csv")
}
