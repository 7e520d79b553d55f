package secret

import (
	"bytes"
	"crypto/x509"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	keyExtensions = []string{".key", ".pub", ".p12", ".pfx", ".jks", ".keystore", ".ppk"}
	keyNames      = []string{".ssh", ".gnupg"}
	loginNames    = []string{
		".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", "bunfig.toml",
		".netrc", "_netrc", ".git-credentials", ".pypirc", ".pgpass", "pgpass.conf", ".my.cnf", ".mylogin.cnf", ".htpasswd",
		".s3cfg", ".boto", ".vault-token", ".terraformrc", ".dockercfg", "kubeconfig", ".aws", ".azure",
		".authinfo", ".bash_history", ".zsh_history", ".psql_history", ".mysql_history",
	}
	// loginPaths lie in folders that hold other things too.
	loginPaths = []string{
		".kube/config", ".docker/config.json", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", "gh/hosts.yml", ".config/gcloud",
		".terraform.d/credentials.tfrc.json",
	}
	// sourceExtensions mark a name such as process.env.md as no environment file.
	sourceExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json", ".map", ".md", ".mdx", ".html", ".css", ".py"}
)

// sshKeyName takes in the names that people give a second key, such as id_ed25519_github.
var sshKeyName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?$`) })

// secretsFileName leaves JSON to ByContent, since tools/secrets.json is a tool.
var secretsFileName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\.secrets?$|(?:^|\.)secrets(?:[._-][\w.-]+)?\.(?:ya?ml|toml|ini|properties)$|\.tfvars(?:\.json)?$`)
})

// keyFileName finds a sealed secret's key where --data-dir has put the data among the package's files.
var keyFileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{32}\.json$`) })

var sampleName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`example|sample|template|schema`) })

var personalName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|/)(?:(?:claude|agents|gemini)\.(?:local|override)\.md|\.claude\.json|\.specstory|\.claude/worktrees|` +
		`\.aider\.(?:conf|chat|input|llm|tags)[^/]*|\.(?:claude|gemini|cursor|codex|windsurf|continue|roo|qwen)/(?:[^/]+/)*[^/]+\.local\.[^/]+)$`)
})

// IsPersonal reports whether a path names what one person keeps for a coding assistant, such as CLAUDE.local.md.
func IsPersonal(name string) bool {
	return personalName().MatchString(name)
}

// copyMark is what people, editors and file managers add to the name of a copy.
var copyMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^copy (?:\(\d+\) )?of |(?:~|[._ -]+(?:bak|backup|bkp|old|orig|copy|save|saved|tmp|swp|prev|local)\d*|` +
		`[._ -]+\d+| ?\(\d+\)|\.(?:txt|gz|bz2|xz|zip))$`)
})

// ByName says why a file or folder of this name is private, or returns "". The name is a path with slashes.
func ByName(name string) string {
	name = strings.ToLower(name)
	if IsPersonal(name) {
		return "it holds one person's settings or history for an assistant"
	}
	folder := path.Base(path.Dir(name))
	for copyMark().MatchString(folder) {
		folder = copyMark().ReplaceAllString(folder, "")
	}
	for base := strings.Trim(path.Base(name), "#"); base != ""; {
		_, stage, _ := strings.Cut(base, ".env.")
		switch {
		case strings.HasPrefix(base, ".env") || path.Ext(base) == ".env" || strings.HasPrefix(base, ".dev.vars") || base == ".flaskenv",
			stage != "" && !slices.Contains(sourceExtensions, path.Ext(base)):
			return "it is an environment file"
		case slices.Contains(keyExtensions, path.Ext(base)) || slices.Contains(keyNames, base) || sshKeyName().MatchString(base):
			return "it is named like a key"
		case slices.Contains(loginNames, base) || slices.Contains(loginPaths, folder+"/"+base):
			return "it is where logins are kept"
		case folder == KeyFolder && keyFileName().MatchString(base):
			return "it is the key to a sealed secret"
		case path.Ext(base) == ".tfstate" || base == ".terraform":
			return "it is Terraform's state, which holds secrets in plain text"
		case secretsFileName().MatchString(base) && !sampleName().MatchString(base):
			return "it is named like a file of secrets"
		}
		original := copyMark().ReplaceAllString(base, "")
		if original == base {
			break
		}
		base = original
	}
	return ""
}

// ByPath is ByName for a file and each folder on the way to it.
func ByPath(name string) (reason string) {
	for ; reason == "" && name != path.Dir(name); name = path.Dir(name) {
		reason = ByName(name)
	}
	return reason
}

// ByContent says which secret a file holds, or returns "".
func ByContent(name string, data []byte) string {
	switch {
	case holdsPrivateKey(data):
		return "it holds a private key"
	case loginFileName().MatchString(path.Base(name)) && holdsLogin(withoutZeros(data)):
		return "it holds a login"
	case isClientSettings(name, data) && holdsClientLogin(withoutZeros(data)):
		return "it holds a login for an assistant, an editor or an MCP server"
	}
	return ""
}

// loginFileName is not enough alone: tools/credentials.json is a tool, and locales/en/credentials.json has labels.
var loginFileName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:credentials?|secrets?|^client_secret.*|^token|^auth)\b.*\.(?:json|ya?ml|toml|ini)\b|^\.?credentials$`)
})

// secretMember matches a value of ASCII without spaces. It captures one capitalised word, which is taken for a label.
var secretMember = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[\w.-]*(?i:secret|token|pass|passwd|password|\wkey)"\s*:\s*"(?:([A-Z][a-z]+:?)|[!#-~]+)"`)
})

// secretLine is secretMember for YAML, TOML and INI.
var secretLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t-]*[\w.-]*(?i:secret|token|pass|passwd|password|\wkey)[ \t]*[:=][ \t]*["']?(?:([A-Z][a-z]+:?|true|false|null)|[!#-&(-~]{4,})["']?[ \t]*\r?$`)
})

// standIn matches a value that refers to a secret kept elsewhere, or that asks for one.
var standIn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{|["= ]\$[A-Z]|\{\{|\{env:|<[\w -]+>|op://|\.\.\.|(?i:your[_-]|[_-]here|xxx|changeme|placeholder)`)
})

func holdsLogin(data []byte) bool {
	return hasValue(secretMember(), data) || hasValue(secretLine(), data)
}

// hasValue reports whether a pattern has a match that is no stand-in, and no label, which the pattern captures.
func hasValue(pattern *regexp.Regexp, data []byte) bool {
	return slices.ContainsFunc(pattern.FindAllSubmatch(data, -1), func(match [][]byte) bool { return len(match[1]) == 0 && !standIn().Match(match[0]) })
}

var clientSettingsName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|/)(?:\.?mcp|\.?opencode|\.vscode/[^/]+|\.(?:claude|gemini|cursor|codex|continue|qwen|zed)/(?:settings|config))\.(?:jsonc?|toml|ya?ml)\b`)
})

// isClientSettings reports whether a file configures an assistant or an editor, or lists MCP servers under any name.
func isClientSettings(name string, data []byte) bool {
	listsServers := strings.Contains(path.Base(name), ".json") && path.Base(name) != "package.json" && bytes.Contains(data, []byte(`"mcpServers"`))
	return listsServers || clientSettingsName().MatchString(name)
}

// passedLogin matches a login in a header, an argument or an address. It captures nothing, as it has no labels.
var passedLogin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)()(?:(?:bearer|basic) |authorization"?\s*[:=]\s*"?(?:\w+ )?|[?&](?:key|auth|sig)=|` +
		`(?:token|secret|password|[_-]key|apikey|[_-]pat)(?:=|"\s*[,:]\s*"|\s*=\s*"))[^\s"]{8,}|://[^\s"/:]*:[^\s"/@]+@`)
})

func holdsClientLogin(data []byte) bool {
	return holdsLogin(data) || hasValue(passedLogin(), data) || len(FindTokens(string(data))) > 0
}

// withoutZeros makes ASCII text in UTF-16 or UTF-32, of either order, read as it does in UTF-8.
func withoutZeros(data []byte) []byte {
	return bytes.ReplaceAll(data, []byte{0}, nil)
}

// keyBody follows a PEM key's first line, in a key file or in a string. Prose and parsers that only name the line have none.
var keyBody = sync.OnceValue(func() *regexp.Regexp {
	// Between the lines may stand the marks of a string, a quotation or a comment.
	const gap = `(?:[\s"'\x60+,>#*;%!|./(){}-]|\\+[nr]?|<!--|<br ?/?>|&#(?:10|13|x[aAdD]);|(?i:rem) )`
	return regexp.MustCompile(`^(?: BLOCK)?-----` + gap + `*(?:[\w-]+: [^\n\\]*` + gap + `+)*[A-Za-z0-9+][A-Za-z0-9+/]{19}`)
})

func isDERKey(data []byte) bool {
	if !bytes.HasPrefix(data, []byte{0x30}) { // the tag of a sequence
		return false
	}
	_, pkcs8 := x509.ParsePKCS8PrivateKey(data)
	_, rsa := x509.ParsePKCS1PrivateKey(data)
	_, ec := x509.ParseECPrivateKey(data)
	return pkcs8 == nil || rsa == nil || ec == nil
}

func holdsPrivateKey(data []byte) bool {
	if isDERKey(data) {
		return true
	}
	if bytes.Contains(data, []byte("K\x00E\x00Y")) || bytes.Contains(data, []byte("K\x00\x00\x00E")) {
		data = withoutZeros(data)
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
