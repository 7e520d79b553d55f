package ship

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"neuralis/internal/testenv"
)

func TestCopiesOfPrivateFilesArePrivate(t *testing.T) {
	for _, name := range []string{
		"prod.env.bak", "app.env.production", "prod.env~", ".npmrc.bak", ".npmrc.old.2", ".npmrc copy 2", ".netrc (1)", "#.npmrc#", "id_rsa.bak", "id_rsa_old",
		"release.key.backup", ".dev.vars", ".dev.vars.staging", ".pypirc", "_netrc", ".pgpass", "home/.kube/config", ".kube/config.bak", ".docker/config.json",
		"Copy of id_rsa", "id_ed25519_github", "id_ecdsa_sk", "id_rsa.txt", ".npmrc.bak.txt", ".pgpass.gz", ".kube.old/config", ".bash_history",
		".yarnrc.yml", "infra/terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.1700000000.backup", ".terraform",
	} {
		if privateByName(name) == "" {
			t.Errorf("%s would be packed", name)
		}
	}
	for _, name := range []string{"src/env.ts", "app.env.ts", "vite.env.d.ts", "process.env.md", "config", "notes.bak", "keys.md", "environment", "2026", "~",
		"id_rsa_parser.ts", "Copy of notes.txt", "keys.txt"} {
		if reason := privateByName(name); reason != "" {
			t.Errorf("%s: %s", name, reason)
		}
	}
}

func TestALoginInJSONIsToldFromAToolAndFromLabels(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"package.json":                `{"name": "a", "neuralis": {}}`,
		"credentials.json":            `{"installed": {"client_id": "1", "client_secret": "made-up"}}`,
		"credentials.json.bak":        `{"apiKey": "made-up"}`,
		"client_secret_12.apps.json":  `{"client_secret": "made-up"}`,
		"config/secrets.prod.json":    `{"label": {"password": "Password"}, "DB_PASSWORD": "hunter2"}`,
		"locales/en/credentials.json": `{"password": "Password", "token": "Paste your token", "apiKey": "Schlüssel"}`,
		"tools/credentials.json":      `{"type": "object", "properties": {"token": {"type": "string"}}}`,
		"usage.json":                  `{"token": "word"}`,
	})
	taken, withheld := selected(t, dir)
	expectPaths(t, taken, "locales/en/credentials.json package.json tools/credentials.json usage.json")
	expectPaths(t, withheld, "client_secret_12.apps.json config/secrets.prod.json credentials.json credentials.json.bak")
}

func TestAKeyIsFoundInACommentAndInUTF16(t *testing.T) {
	key := testenv.Read(t, "../archive/testdata/test-only.key")
	frame := "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----\n" + strings.Repeat("/", 40)
	forms := map[string]func(string) string{}
	for _, mark := range []string{"# ", "#", "// ", "//", " * ", "-- ", "; ", "REM ", "> "} {
		forms[mark] = func(text string) string { return mark + strings.ReplaceAll(text, "\n", "\r\n"+mark) }
	}
	forms["a comment on each line"] = func(text string) string { return "(* " + strings.ReplaceAll(text, "\n", " *)\n(* ") + " *)" }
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

func TestAKeyIsFoundInEachFormOfDER(t *testing.T) {
	rsaKey, err := rsa.GenerateKey(rand.Reader, 1024)
	testenv.Must(t, err)
	ecKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Must(t, err)
	ec, err := x509.MarshalECPrivateKey(ecKey)
	testenv.Must(t, err)
	if !holdsPrivateKey(ec) || !holdsPrivateKey(x509.MarshalPKCS1PrivateKey(rsaKey)) || holdsPrivateKey(x509.MarshalPKCS1PublicKey(&rsaKey.PublicKey)) {
		t.Error("both private keys must be found, and the public one must not")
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
