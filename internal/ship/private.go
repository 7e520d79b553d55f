package ship

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/archive"
	"neuralis/internal/jsast"
)

// clutter is what no archive takes and nobody misses.
var clutter = sync.OnceValue(func() patterns {
	return builtIn("node_modules", ".git", ".neuralis", ".neuralis-*", ".svn", ".hg", "CVS", "/dist/.*",
		"/package-lock.json", "/yarn.lock", "/pnpm-lock.yaml", "/bun.lockb")
})

func inClutter(name string) bool {
	for ; name != path.Dir(name); name = path.Dir(name) {
		if clutter().match(name, false) {
			return true
		}
	}
	return false
}

const holdsKey = "it holds a private key"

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
	// sourceExtensions, like those of scripts, mark a name such as process.env.md as no environment file.
	sourceExtensions = []string{".json", ".map", ".md", ".mdx", ".html", ".css", ".py"}
)

// sshKeyName takes in the names that people give a second key, such as id_ed25519_github.
var sshKeyName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?$`) })

// copyMark is what people, editors and file managers add to the name of a copy.
var copyMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^copy (?:\(\d+\) )?of |(?:~|[._ -]+(?:bak|backup|bkp|old|orig|copy|save|saved|tmp|swp|prev|local)\d*|` +
		`[._ -]+\d+| ?\(\d+\)|\.(?:txt|gz|bz2|xz|zip))$`)
})

// privateByName says why a file or folder of this name stays out whatever "files" says, or gives "".
func privateByName(name string) string {
	name = strings.ToLower(name)
	folder := path.Base(path.Dir(name))
	for copyMark().MatchString(folder) {
		folder = copyMark().ReplaceAllString(folder, "")
	}
	for base := strings.Trim(path.Base(name), "#"); base != ""; {
		_, stage, _ := strings.Cut(base, ".env.")
		switch {
		case strings.HasPrefix(base, ".env") || path.Ext(base) == ".env" || strings.HasPrefix(base, ".dev.vars") || base == ".flaskenv",
			stage != "" && !jsast.IsScript(base) && !slices.Contains(sourceExtensions, path.Ext(base)):
			return "it is an environment file"
		case slices.Contains(keyExtensions, path.Ext(base)) || slices.Contains(keyNames, base) || sshKeyName().MatchString(base):
			return "it is named like a key"
		case slices.Contains(loginNames, base) || slices.Contains(loginPaths, folder+"/"+base):
			return "it is where logins are kept"
		case path.Ext(base) == ".tfstate" || base == ".terraform":
			return "it is Terraform's state, which holds secrets in plain text"
		}
		original := copyMark().ReplaceAllString(base, "")
		if original == base {
			break
		}
		base = original
	}
	return ""
}

// privateByPath is privateByName for a file and each folder on the way to it.
func privateByPath(name string) (reason string) {
	for ; reason == "" && name != path.Dir(name); name = path.Dir(name) {
		reason = privateByName(name)
	}
	return reason
}

// privateByContent is privateByName for what a file holds.
func privateByContent(name string, data []byte) string {
	if reason := secretIn(name, data); reason != "" {
		return reason
	}
	if archive.IsSigned(bytes.NewReader(data)) {
		return "it is a signed archive itself"
	}
	return ""
}

// secretIn says which secret a file holds, or returns "".
func secretIn(name string, data []byte) string {
	switch {
	case holdsPrivateKey(data):
		return holdsKey
	case loginFileName().MatchString(path.Base(name)) && holdsLogin(data):
		return "it holds a login"
	}
	return ""
}

// loginFileName is not enough alone: tools/credentials.json is a tool, and locales/en/credentials.json has labels.
var loginFileName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:credentials?|secrets?|^client_secret.*|^token|^auth)\b.*\.json\b`)
})

// secretMember matches a value of ASCII without spaces. It captures one capitalised word, which is taken for a label.
var secretMember = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[\w.-]*(?i:secret|token|pass|passwd|password|\wkey)"\s*:\s*"(?:([A-Z][a-z]+:?)|[!#-~]+)"`)
})

func holdsLogin(data []byte) bool {
	return slices.ContainsFunc(secretMember().FindAllStringSubmatch(decodeText(string(data)), -1), func(match []string) bool { return match[1] == "" })
}

// keyBody follows a PEM key's first line, in a key file or in a string. Prose and parsers that only name the line have none.
var keyBody = sync.OnceValue(func() *regexp.Regexp {
	// Between the lines may stand the marks of a string, a quotation or a comment.
	const gap = `(?:[\s"'\x60+,>#*;%!|./(){}-]|\\+[nr]?|<!--|<br ?/?>|&#(?:10|13|x[aAdD]);|(?i:rem) )`
	return regexp.MustCompile(`^(?: BLOCK)?-----` + gap + `*(?:[\w-]+: [^\n\\]*` + gap + `+)*[A-Za-z0-9+][A-Za-z0-9+/]{19}`)
})

func isDERKey(data []byte) bool {
	_, pkcs8 := x509.ParsePKCS8PrivateKey(data)
	_, rsa := x509.ParsePKCS1PrivateKey(data)
	_, ec := x509.ParseECPrivateKey(data)
	return pkcs8 == nil || rsa == nil || ec == nil
}

func holdsPrivateKey(data []byte) bool {
	if isDERKey(data) {
		return true
	}
	// PEM is ASCII, so without its zero bytes UTF-16 or UTF-32 of either order reads the same.
	if bytes.Contains(data, []byte("K\x00E\x00Y")) || bytes.Contains(data, []byte("K\x00\x00\x00E")) {
		data = bytes.ReplaceAll(data, []byte{0}, nil)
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

// WhyPrivate says why a file is taken for a secret, by its path within the package or by its content, or gives "".
func WhyPrivate(name string, content []byte) string {
	return cmp.Or(privateByPath(name), privateByContent(name, content))
}
