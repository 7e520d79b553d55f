package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox/guard"
)

// A Login says how a secret is sent. Its JSON is the client's type of that name.
type Login struct {
	Kind     string `json:"kind"` // bearer, basic, oauth, header, query or cookie
	Name     string `json:"name,omitempty"`
	TokenURL string `json:"tokenUrl,omitempty"`
}

// ParseLogin reads the value of --login.
func ParseLogin(text string) (Login, error) {
	kind, name, _ := strings.Cut(text, ":")
	if text == "bearer" || text == "basic" || slices.Contains([]string{"header", "query", "cookie"}, kind) && httpguts.ValidHeaderFieldName(name) {
		return Login{Kind: kind, Name: name}, nil
	}
	return Login{}, fmt.Errorf("%s is no kind of login; use bearer, basic, header:NAME, query:NAME or cookie:NAME", diag.Quote(text))
}

// Holds says what the secret's value must be.
func (l Login) Holds() string {
	return cmp.Or(map[string]string{"bearer": "a token", "basic": "USER:PASSWORD", "oauth": "CLIENT_ID:CLIENT_SECRET"}[l.Kind], "the value of the "+l.Kind+" "+diag.Quote(l.Name))
}

// logins fills in the ways to log in that the client can take.
func (d *Document) logins(op *Operation, parameters []*document.Value, options Options, ownSecret string, tool *Tool) error {
	only := func(name string, login Login) {
		tool.Logins[name], tool.Request.Security = login, [][]string{{name}}
	}
	if options.Login != "" {
		login, err := ParseLogin(options.Login)
		if err != nil {
			return err
		}
		only(ownSecret, login)
	} else if err := d.declaredLogins(op, tool); err != nil {
		return err
	}
	// A key that is described as a parameter must not come from the model either.
	if i := slices.IndexFunc(parameters, isKey); i >= 0 && len(tool.Logins) == 0 {
		name := parameters[i].Get("name").Text
		only(secretName(name), Login{Kind: parameters[i].Get("in").Text, Name: name})
		if !parameters[i].Get("required").IsTrue() {
			tool.Request.Security = append(tool.Request.Security, []string{})
		}
	}
	if len(tool.Logins) > 0 && options.Server == "" && !strings.HasPrefix(tool.Request.Server, "https:") {
		return fmt.Errorf("its key would go unencrypted to %s; name the server with --server URL", diag.Quote(tool.Request.Server))
	}
	return nil
}

func isKey(parameter *document.Value) bool {
	name, in := parameter.Get("name").Text, parameter.Get("in").Text
	return (in == "header" || in == "query") && httpguts.ValidHeaderFieldName(name) &&
		slices.Contains([]string{"authorization", "apikey", "apitoken", "accesstoken", "authtoken"}, strings.TrimPrefix(strings.Join(Words(name), ""), "x"))
}

func (d *Document) declaredLogins(op *Operation, tool *Tool) (unusable error) {
	isOptional := false
	for _, choice := range d.expect(cmp.Or(op.value.Get("security"), d.root.Get("security")), document.Array, `"security"`).Items() {
		logins, names, scopes := map[string]Login{}, []string{}, []string{}
		for _, requirement := range d.expect(choice, document.Object, "a security requirement").Members() {
			name, login, err := d.login(requirement, tool.Request.Server)
			if err != nil {
				unusable, logins = err, nil
				break
			}
			logins[name], names = login, append(names, name)
			if login.Kind == "oauth" {
				scopes = requirement.Strings()
			}
		}
		if isOptional = isOptional || len(choice.Members()) == 0; len(logins) == 0 {
			continue
		}
		maps.Copy(tool.Logins, logins)
		tool.Request.Security = append(tool.Request.Security, names)
		if tool.Request.Scopes == nil && len(scopes) > 0 {
			tool.Request.Scopes = scopes
		}
	}
	if isOptional && len(tool.Logins) > 0 {
		tool.Request.Security = append(tool.Request.Security, []string{})
	}
	if isOptional || len(tool.Logins) > 0 {
		return nil
	}
	return unusable
}

// login returns the secret's name and the login for a security requirement.
func (d *Document) login(requirement *document.Value, server string) (string, Login, error) {
	schemes := cmp.Or(d.root.Get("components", "securitySchemes"), d.root.Get("securityDefinitions"))
	scheme := d.object(schemes.Get(requirement.Key), "a security scheme")
	if scheme == nil {
		d.report(ruleInvalid.At(requirement.KeyPlace, "no security scheme is named %s", diag.Quote(requirement.Key)).
			WithHint("%sdefine it, or say how to log in with --login", diag.DidYouMean(requirement.Key, schemes.Keys())))
		return "", Login{}, errors.New("its login is not defined")
	}
	// Two schemes must not share a secret, which would then go where only one of them belongs.
	name := secretName(requirement.Key)
	if i := slices.Index(schemes.Keys(), requirement.Key); slices.ContainsFunc(schemes.Keys()[:i], func(other string) bool { return secretName(other) == name }) {
		name = fmt.Sprintf("%s_%d", name, i+1)
	}
	kind := scheme.Get("type").Str()
	if kind == "http" {
		kind = strings.ToLower(scheme.Get("scheme").Str())
	}
	tokenURL := scheme.Get("flows", "clientCredentials", "tokenUrl")
	if scheme.Get("flow").Str() == "application" {
		tokenURL = scheme.Get("tokenUrl")
	}
	switch {
	case kind == "basic" || kind == "bearer":
		return name, Login{Kind: kind}, nil
	case kind == "apiKey":
		login, err := ParseLogin(scheme.Get("in").Str() + ":" + scheme.Get("name").Str())
		return name, login, err
	case kind == "oauth2" && tokenURL != nil:
		base, _ := url.Parse(server + "/") // CheckServer has parsed it
		address, err := base.Parse(tokenURL.Str())
		if err != nil || address.Scheme != "https" || guard.Screen("POST", address) != nil {
			return "", Login{}, fmt.Errorf("its tokens come from %s, which is no public HTTPS address; say how to log in with --login", tokenURL.Describe())
		}
		return name, Login{Kind: "oauth", TokenURL: address.String()}, nil
	case kind == "oauth2" || kind == "openIdConnect": // these flows need a browser, so the secret is a token that was got elsewhere
		return name, Login{Kind: "bearer"}, nil
	default:
		return "", Login{}, fmt.Errorf("its login is %s, which the client cannot do; name another with --login", diag.Quote(kind))
	}
}

func secretName(scheme string) string {
	const longest = 60
	name := strings.ToUpper(strings.Join(Words(strings.ReplaceAll(scheme, "OAuth", "Oauth")), "_"))
	if name == "" || name[0] <= '9' {
		name = "KEY_" + name
	}
	return strings.TrimRight(name[:min(len(name), longest)], "_")
}

// isLogin reports whether a parameter only repeats where a secret goes.
func (t *Tool) isLogin(parameter *document.Value) bool {
	for _, login := range t.Logins {
		if isParameter(parameter, login.Kind, login.Name) {
			return true
		}
	}
	return false
}
