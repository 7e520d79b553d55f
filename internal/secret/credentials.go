package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// minSecretLength is in bytes. A shorter value would turn up by chance in ordinary text.
const minSecretLength = 6

// A credential is a decoded secret, and the bytes of the text that hold it.
type credential struct {
	value      string
	start, end int
}

// A nameKind is what a name says about its value.
type nameKind int

const (
	ordinary  nameKind = iota
	ambiguous          // such as "key", which is as often an id
	likely             // a credential, if the value looks like one
	certain
	authorization // certain, after a scheme such as Bearer
	cookies
	setCookie
)

var (
	certainEndings = strings.Fields(`password passwd passphrase secret apikey accesskey secretkey privatekey subscriptionkey functionskey
		authkey appkey applicationkey licensekey signingkey masterkey apitoken accesstoken authtoken bearertoken refreshtoken privatetoken`)
	likelyNames = strings.Fields("auth xauth pass pwd bearer jwt credential credentials accesscode xaccesscode sig xamzsignature xgoogsignature")
	// A token or a key with one of these in its name marks a place in a list, or names a request.
	harmlessWords = strings.Fields("page paging pagination next prev continu cursor sync delta skip resume marker scroll idempoten request partition cache public")
	// A key that is named after one of these picks out a record.
	recordWords = strings.Fields("sort order group start end last row object file item record entity issue project primary foreign dedup")
)

// nameOf judges a name in any spelling: api_key, X-API-Key, apiKey. A parameter is a header or a part of a query.
func nameOf(name string, isParameter bool) nameKind {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	switch {
	case strings.HasSuffix(name, "authorization"):
		return authorization
	case name == "cookie":
		return cookies
	case name == "setcookie":
		return setCookie
	case slices.ContainsFunc(certainEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }):
		return certain
	case slices.Contains(likelyNames, name):
		return likely
	}
	isToken, isKey := strings.HasSuffix(name, "token"), isParameter && (strings.HasSuffix(name, "key") || name == "appid")
	switch {
	case !isToken && !isKey || slices.ContainsFunc(harmlessWords, func(word string) bool { return strings.Contains(name, word) }):
		return ordinary
	case isParameter && strings.HasPrefix(name, "x"):
		return certain
	case isToken:
		return likely
	case slices.Contains(recordWords, strings.TrimSuffix(name, "key")):
		return ordinary
	}
	return ambiguous
}

type patterns struct {
	shapes                []*regexp.Regexp // the first group is the secret
	keyLike, id, cookie   *regexp.Regexp
	basic, bearer, scheme *regexp.Regexp
}

// Each pattern that searches a whole text starts with a literal, which keeps it fast.
var compiled = sync.OnceValue(func() (p patterns) {
	// FindTokens leaves these out, since a package may ship them or quote an example.
	for _, shape := range []string{
		`(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`, `(AIza[\w-]{35})`, `(sk_test_\w{16,})`, `/bot(\d{6,}:[\w-]{30,})`,
		`(-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\:,-]*?-----END [A-Z ]*PRIVATE KEY-----)`,
	} {
		p.shapes = append(p.shapes, regexp.MustCompile(shape))
	}
	p.keyLike = regexp.MustCompile(`[A-Za-z].*\d|\d.*[A-Za-z]|[A-Za-z0-9]{16}`)
	p.id = regexp.MustCompile(`[/.:]|^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-|^[A-Za-z_-]+[_-][\d_-]+$`)
	p.cookie = regexp.MustCompile(`=([^;\s]+)`)
	p.basic = regexp.MustCompile(`Basic ([A-Za-z0-9+/]{4,}=*)`)
	p.bearer = regexp.MustCompile(`Bearer ([\w.~+/=-]+)`)
	p.scheme = regexp.MustCompile(`^[A-Za-z][\w-]{1,20} +`)
	return p
})

// looksLikeKey tells a key from a word, a sentence, an address or a placeholder.
func looksLikeKey(value string) bool {
	return len(value) >= minSecretLength && !strings.ContainsAny(value[:1], "[{<$") && !strings.Contains(value, "://") &&
		!strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) && compiled().keyLike.MatchString(value)
}

// couldBeSecret leaves out what a bug sends in place of a key, and the stand-ins that are also names.
func couldBeSecret(value string) bool {
	return len(value) >= minSecretLength && !strings.HasPrefix(value, "[secret ") &&
		!slices.Contains([]string{"undefined", "[object object]", "password", "secret", "bearer"}, strings.ToLower(value))
}

// credentialsIn returns the secrets in a named value, which starts at an offset of its text.
func credentialsIn(kind nameKind, value string, offset int, sent bool) (found []credential) {
	switch kind {
	case ordinary:
		return nil
	case cookies, setCookie:
		for _, at := range compiled().cookie.FindAllStringSubmatchIndex(value, -1) {
			found = append(found, credentialsIn(likely, value[at[2]:at[3]], offset+at[2], sent)...)
			if kind == setCookie { // attributes follow
				break
			}
		}
		return found
	}
	if scheme := compiled().scheme.FindString(value); kind == authorization || scheme == "Bearer " {
		value, offset = value[len(scheme):], offset+len(scheme)
	}
	value = strings.TrimRight(value, " \r\n")
	isSecret := looksLikeKey(value) || sent && kind >= certain && couldBeSecret(value)
	if !isSecret || kind == ambiguous && (len(value) < shortSecret || compiled().id.MatchString(value)) {
		return nil
	}
	return []credential{{value, offset, offset + len(value)}}
}

// scan finds credentials by their shape, by the name before them, and in logins. They may overlap.
func scan(text string, sent bool) (found []credential) {
	add := func(start, end int) { found = append(found, credential{text[start:end], start, end}) }
	for _, token := range FindTokens(text) {
		add(token.Start, token.End)
	}
	for _, shape := range compiled().shapes {
		for _, at := range shape.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, credential{unescapeJSON(text[at[2]:at[3]]), at[2], at[3]})
		}
	}
	for _, at := range compiled().bearer.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, credentialsIn(likely, strings.TrimRight(text[at[2]:at[3]], "."), at[2], sent)...)
	}
	for _, at := range compiled().basic.FindAllStringSubmatchIndex(text, -1) {
		login, err := base64.StdEncoding.DecodeString(text[at[2]:at[3]])
		if user, password, ok := strings.Cut(string(login), ":"); ok && err == nil && !strings.ContainsFunc(string(login), isNotText) {
			add(at[2], at[3])
			found = append(found, loginSecrets(user, password, at[2], at[3])...)
		}
	}
	for i := 0; i < len(text); i++ {
		if c := text[i]; c == ':' && strings.HasPrefix(text[i:], "://") {
			found = append(found, urlLogin(text, i+len("://"))...)
		} else if c == ':' || c == '=' || c == '>' {
			named, end := namedValue(text, i, sent)
			found, i = append(found, named...), max(i, end-1)
		}
	}
	return found
}

func isNotText(r rune) bool { return r < ' ' || r == unicode.ReplacementChar }

// loginSecrets returns the password, and the user's name where a service takes its key in that place.
func loginSecrets(user, password string, start, end int) (found []credential) {
	if couldBeSecret(password) {
		found = append(found, credential{password, start, end})
	}
	if looksLikeKey(user) && !looksLikeKey(password) && !strings.Contains(user, "@") {
		found = append(found, credential{user, start, end})
	}
	return found
}

// urlLogin reads the user:password@ of a URL whose authority starts at an offset.
func urlLogin(text string, start int) []credential {
	authority := text[start:]
	if end := strings.IndexAny(authority, "/?#\"\\ \r\n"); end >= 0 {
		authority = authority[:end]
	}
	end := strings.LastIndexByte(authority, '@')
	if end < 0 {
		return nil
	}
	user, password, _ := strings.Cut(authority[:end], ":")
	return loginSecrets(unescapeURL(user), unescapeURL(password), start, start+end)
}

// namedValue reads the pair around a separator: name=value, "name": "value", name: 'value', <name>value or a part of a form.
// It returns the value's secrets and, if the name is a credential's, where the value ends.
func namedValue(text string, separator int, sent bool) (found []credential, end int) {
	const longestName = 64
	before := strings.TrimSuffix(strings.TrimRight(text[max(0, separator-longestName):separator], `\"' ]`), "%5D")
	nameStart := strings.LastIndexFunc(before, func(r rune) bool { return !isAlphanumeric(r) && r != '_' && r != '-' }) + 1
	name, lead, rest := before[nameStart:], before[:nameStart], text[separator+1:]
	if text[separator] == '>' && !strings.HasSuffix(lead, "<") {
		return nil, 0
	}
	if name == "name" && strings.HasPrefix(rest, `"`) {
		if field, _, isPart := strings.Cut(rest[:min(len(rest), longestName)], "\"\r\n\r\n"); isPart && nameOf(field, false) != ordinary {
			start := separator + 1 + len(field) + len("\"\r\n\r\n")
			value, _, _ := strings.Cut(text[start:min(len(text), start+maxSecretLength)], "\r\n--")
			return credentialsIn(nameOf(field, false), value, start, sent), start + len(value)
		}
	}
	kind := nameOf(name, text[separator] == '=' && (strings.HasSuffix(lead, "?") || strings.HasSuffix(lead, "&")))
	if kind == ordinary {
		return nil, 0
	}
	rest = strings.TrimLeft(strings.TrimPrefix(rest, ">"), " ") // a Map is printed with =>
	value, skipped, decode := valueAt(rest, kind, text[separator] == '=')
	start := len(text) - len(rest) + skipped
	// Outside a header, "authorization" is also an ordinary word.
	found = credentialsIn(kind, value, start, sent && kind != authorization && (skipped > 0 || text[separator] != ':'))
	for i := range found {
		found[i].value = decode(found[i].value)
	}
	if len(found) == 0 && len(value) < maxTokenLength {
		return nil, 0 // a pair may lie within it
	}
	return found, start + len(value)
}

// valueAt returns the value that a text starts with, the length of its opening quote, and how to decode it.
func valueAt(text string, kind nameKind, isForm bool) (value string, quoteLength int, decode func(string) string) {
	text = text[:min(len(text), maxSecretLength)]
	if unescaped := strings.TrimLeft(text, `\`); strings.HasPrefix(unescaped, `"`) || strings.HasPrefix(unescaped, `'`) {
		quote := text[:len(text)-len(unescaped)+1] // JSON within JSON has backslashes before it
		value = text[len(quote):]
		end := 0
		for ; end < len(value) && value[end] != '\n' && !strings.HasPrefix(value[end:], quote); end++ {
			if value[end] == '\\' {
				end++
			}
		}
		return value[:min(end, len(value))], len(quote), unescapeJSON
	}
	stops, start := " \t\r\n\"'\\&,;<>()[]{}#", 0
	switch {
	case kind == authorization:
		start = len(compiled().scheme.FindString(text))
	case kind > authorization:
		stops = "\r\n\"'\\"
	case isForm:
		stops = " \t\r\n\"\\&;<>[{#"
	}
	if end := strings.IndexAny(text[start:], stops); end >= 0 {
		text = text[:start+end]
	}
	return strings.TrimRight(text, ",:"), 0, unescapeURL
}

func unescapeURL(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

func unescapeJSON(text string) string {
	_ = json.Unmarshal([]byte(`"`+text+`"`), &text) // what is not JSON stays as it is
	return text
}
