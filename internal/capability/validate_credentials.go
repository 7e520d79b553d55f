package capability

import (
	"slices"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const digits = "0123456789"

var (
	// Texts that are credentials wherever they stand. The group is the secret part.
	issuedSecretPattern = lazyPattern(`(-----BEGIN [A-Z ]*PRIVATE KEY-----|\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|` +
		`xox[abprs]-[\w-]{10,}|[sr]k[_-](?:live|test)[_-]\w{8,}|sk-(?:ant-|proj-)[\w-]{20,}|sk-[A-Za-z0-9]{20,}|AIza[\w-]{35}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}))`)
	urlPasswordPattern = lazyPattern(`://[^/?#\s:@"']*:([^/?#\s@"']+)@`)
	formPairPattern    = lazyPattern(`(?:^|[?&])([^?&=#/"\s]+=[^&#]+)`)
	// A name and the quoted text that is assigned to it or paired with it. Short ones are rarely secrets.
	quotedPairPattern = lazyPattern(`([\w-]+["']?\s*[=:]\s*["'](?:Bearer |Basic )?[^\s"']{12,})["']`)
	secretNamePattern = lazyPattern(`(password|passwd|passphrase|secret|(api|access|secret|private|subscription|functions)key|` +
		`(api|access|auth|bearer|refresh|private|security)token)$|^(token|bearer|cookie|credentials?|(proxy)?authorization)$`)
)

// namesSecret reports whether a key, in any spelling (api_key, X-API-Key, apiKey), holds a credential.
func namesSecret(key string) bool {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
	return secretNamePattern().MatchString(letters)
}

// isLiteral reports whether a text holds a value, and not just a placeholder for one.
func isLiteral(text string) bool {
	return strings.TrimSpace(text) != "" && Tokens(text) == nil && ParameterPlaceholders(text) == nil
}

func (v *validator) checkCredentials() {
	for _, member := range v.manifest.Members() {
		switch member.Key {
		case "tools":
			for _, tool := range v.manifest.Tools() {
				v.checkToolCredentials(tool)
			}
		case "config_schema":
			v.checkSecretDefaults(member)
		case "variables":
			for _, variable := range member.Items() {
				v.checkSecretValue(variable.Get("name").Str(), variable.Get("default"))
			}
		case "logic":
			for _, entry := range member.Items() {
				for _, binding := range entry.Get("bind").Members() {
					v.checkSecretValue(binding.Key, binding.Get("literal"))
				}
			}
		case "prompt", "testing": // "token" is the prompt's, and mocks hold stand-ins
		default:
			v.checkSecretMembers(member)
		}
	}
	for text := range document.AllStrings(v.manifest.Value) {
		for _, secret := range find(issuedSecretPattern(), text.Text) {
			v.credential(text, secret.Start, secret.End, "this text")
		}
		for _, password := range find(urlPasswordPattern(), text.Text) {
			if isLiteral(password.Name) {
				v.credential(text, password.End-1-len(password.Name), password.End-1, "this URL")
			}
		}
	}
}

func (v *validator) checkToolCredentials(tool Tool) {
	for _, member := range tool.MembersExcept("parameters", "capture", "output_schema") {
		v.checkSecretMembers(member)
	}
	for _, parameter := range tool.Parameters() {
		v.checkSecretValue(parameter.Get("name").Str(), parameter.Get("default"))
	}
	auth := tool.Get("config", "auth")
	if value := auth.Get("value"); isLiteral(value.Str()) {
		v.credential(value, 0, len(value.Text), `"auth"`)
	}
	// A key without a digit is more likely the name of a header.
	if key := auth.Get("key"); isLiteral(key.Str()) && strings.ContainsAny(key.Text, digits) {
		v.credential(key, 0, len(key.Text), `"auth"`)
	}
	if scheme, _, spaced := strings.Cut(auth.Str(), " "); spaced && isLiteral(auth.Text) {
		v.credential(auth, len(scheme)+1, len(auth.Text), `"auth"`)
	}
	for _, header := range tool.Get("config", "headers").Members() {
		bearsToken := strings.HasSuffix(strings.ToLower(header.Key), "-token") || strings.HasPrefix(header.Str(), "Bearer ")
		if bearsToken && isLiteral(header.Str()) {
			v.credential(header, 0, len(header.Text), diag.Quote(header.Key))
		}
	}
	body := tool.Get("config", "body_template")
	v.checkFormPairs(tool.Get("config", "url"))
	v.checkFormPairs(body)
	v.checkQuotedPairs(body)
	v.checkQuotedPairs(tool.Code())
}

// checkFormPairs searches a URL's query, or a form's body.
func (v *validator) checkFormPairs(text *document.Value) {
	for _, pair := range find(formPairPattern(), text.Str()) {
		if name, value, _ := strings.Cut(pair.Name, "="); namesSecret(name) && isLiteral(value) {
			v.credential(text, pair.End-len(value), pair.End, diag.Quote(name))
		}
	}
}

// checkQuotedPairs searches Python, or JSON that is written as a string.
func (v *validator) checkQuotedPairs(text *document.Value) {
	for _, pair := range find(quotedPairPattern(), text.Str()) {
		name, value := pair.Name[:strings.IndexAny(pair.Name, `"'=:`)], pair.Name[strings.LastIndexAny(pair.Name, `"'`)+1:]
		if namesSecret(name) && isLiteral(value) && strings.ContainsAny(value, digits) {
			v.credential(text, pair.End-1-len(value), pair.End-1, diag.Quote(strings.TrimSpace(name)))
		}
	}
}

func (v *validator) checkSecretMembers(value *document.Value) {
	for member := range document.All(value) {
		v.checkSecretValue(member.Key, member)
	}
}

func (v *validator) checkSecretDefaults(schema *document.Value) {
	for _, property := range schema.Get("properties").Members() {
		v.checkSecretValue(property.Key, document.First(property, "default", "const"))
		v.checkSecretDefaults(property)
	}
}

func (v *validator) checkSecretValue(name string, value *document.Value) {
	if isLiteral(value.Str()) && namesSecret(name) {
		v.credential(value, 0, len(value.Text), diag.Quote(name))
	}
}

// credential reports a secret once, however many signs point to it.
func (v *validator) credential(text *document.Value, start, end int, holder string) {
	place := placeWithin(text, start, end)
	if slices.ContainsFunc(v.secrets, func(seen diag.Place) bool {
		return seen.Source == place.Source && seen.Start < place.End && place.Start < seen.End
	}) {
		return
	}
	v.secrets = append(v.secrets, place)
	v.add(ruleCapabilityCredential.At(place, "%s holds a credential, and a capability never carries one", holder).
		WithHint(`remove the secret and refer to an integration: "auth": {"integration_id": "{{capability_config.KEY}}"}`))
}

// masked makes findings show stars for the secrets in their lines, so that a CI log does not spread them.
func masked(findings diag.List, secrets []diag.Place) diag.List {
	texts := map[*diag.Source][]byte{}
	for _, secret := range secrets {
		if texts[secret.Source] == nil {
			texts[secret.Source] = []byte(secret.Source.Text)
		}
		for i, text := secret.Start, texts[secret.Source]; i < secret.End; i++ {
			if text[i] > ' ' && text[i] <= unicode.MaxASCII { // lines and columns must stay as they are
				text[i] = '*'
			}
		}
	}
	for source, text := range texts {
		starred := diag.NewSource(source.Path, string(text))
		for i := range findings {
			if findings[i].Place.Source == source {
				findings[i].Place.Source = starred
			}
		}
	}
	return findings
}

var ruleCapabilityCredential = diag.Define(diag.Rule{
	ID: "capability/credential", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
	Summary:     "A capability holds a credential",
	Explanation: "A manifest is copied into every published agent and every archive. Refer to an integration, which the host binds at install.",
	Failing:     example.ManualTool(`"headers": {"X-API-Key": "made-up-key"}`),
	Passing:     example.ManualTool(`"auth": {"integration_id": "7b0e7f0c-51a1-4a0c-9d55-0c2f3a6b9e11"}`),
})
