package secret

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
		".claude/settings.local.json", "sub/.claude/rules/mine.local.md", "CLAUDE.local.md", "AGENTS.override.md", ".aider.chat.history.md",
		"secrets.yaml", "config/secrets.prod.yml", ".streamlit/secrets.toml", "secrets.yaml.bak", "terraform.tfvars", "prod.auto.tfvars.json",
		"data/secret-keys/0123456789abcdef0123456789abcdef.json",
	} {
		if ByName(name) == "" {
			t.Errorf("%s would be packed", name)
		}
	}
	for _, name := range []string{"src/env.ts", "app.env.ts", "vite.env.d.ts", "process.env.md", "config", "notes.bak", "keys.md", "environment", "2026", "~",
		"id_rsa_parser.ts", "Copy of notes.txt", "keys.txt", "CLAUDE.md", ".claude/settings.json", "secrets.md", "tools/secrets.json", "secrets.example.yaml",
		"terraform.tfvars.example", "scan-secrets.yml", "skills/secret-keys/rules.json"} {
		if reason := ByName(name); reason != "" {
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

func TestSettingsArePrivateOnlyWithALogin(t *testing.T) {
	server := func(members string) string { return `{"mcpServers": {"a": {` + members + `}}}` }
	for _, test := range []struct {
		name, text string
		private    bool
	}{
		{".mcp.json", server(`"env": {"API_KEY": "made-up-0042"}`), true},
		{"any.json", server(`"headers": {"Authorization": "Bearer made-up-0042"}`), true},
		{".cursor/mcp.json", server(`"args": ["--api-key", "made-up-0042"]`), true},
		{".cursor/mcp.json", server(`"args": ["postgres://me:made-up@db/app"]`), true},
		{".mcp.json", server(`"url": "https://a.example/mcp?token=made-up-0042"`), true},
		{".mcp.json", server(`"url": "https://a.example/mcp?v=1&key=made-up-0042"`), true},
		{".mcp.json", server(`"url": "https://a.example/mcp?apiKey=made-up-0042"`), true},
		{".mcp.json", server(`"headers": {"Authorization": "Token made-up-0042"}`), true},
		{".mcp.json", server(`"headers": {"Authorization": "made-up-0042"}`), true},
		{".mcp.json", server(`"env": {"DEVOPS_PAT": "made-up-0042"}`), true},
		{".mcp.json", server(`"args": ["redis://:made-up@cache"]`), true},
		{".mcp.json", server(`"url": "https://a.example:8443/mcp?token=${TOKEN}", "headers": {"Authorization": "Bearer ${TOKEN}"}`), false},
		{"skills/a/.vscode/sftp.json", `{"host": "a.example", "password": "made-up"}`, true},
		{"skills/a/.vscode/launch.json", `{"configurations": [{"type": "node", "program": "a.js"}]}`, false},
		{".codex/config.toml", "[mcp_servers.a]\nenv = { API_KEY = \"made-up-0042\" }", true},
		{"credentials.yml", "db:\r\n  password: made-up\r\n", true},
		{".mcp.json", server(`"command": "neuralis", "args": ["mcp"]`), false},
		{".mcp.json", server(`"env": {"API_KEY": "${API_KEY}"}, "headers": {"Authorization": "Bearer <token>"}`), false},
		{".mcp.json", server(`"env": {"API_TOKEN": "your-token"}`), false},
		{"locales/auth.yml", "password: Password\ntoken: Paste your token", false},
		{"secret.yaml", "password: ${PASSWORD}", false},
	} {
		if reason := ByContent(test.name, []byte(test.text)); (reason != "") != test.private {
			t.Errorf("%s with %s: got %q", test.name, test.text, reason)
		}
	}
}

func FuzzALoginIsFoundAfterAnyText(f *testing.F) {
	f.Add(`{"password": "Password", "label": "Schlüssel",`)
	f.Fuzz(func(t *testing.T, before string) {
		text := "{" + before + "\n" + `"client_secret": "made-up"}`
		if ByContent("credentials.json", []byte(text)) == "" {
			t.Fatalf("%q would be packed", text)
		}
	})
}
