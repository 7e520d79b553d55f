package kernel

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const maxCredentialID = 128

var retiredCredentialFields = []string{"description", "isSecret", "isRequired", "scopeHint", "envVar"}

func (r *reader) readCredentials(list *document.Value) {
	must := r.under(diag.CredentialInvalid)
	credentials := must.items(list, document.Object)
	must.distinct(each(credentials, "id"), "credential id")
	for _, credential := range credentials {
		id, label := must.need(credential, "id", `"NOTES_API_KEY"`), must.need(credential, "label", `"Notes API key"`)
		must.text(label)
		if must.text(id) {
			r.checkCredentialID(id)
			r.pkg.Credentials = append(r.pkg.Credentials, id.Text)
		}
		for _, member := range credential.Members() {
			switch {
			case member.Key == "id" || member.Key == "label":
			case member.Key == "category":
				must.is(member, document.String)
			case member.Key == "oauth":
				must.is(member, document.Bool)
			case slices.Contains(retiredCredentialFields, member.Key):
				r.findings.Add(diag.CredentialRetiredField.At(member.KeyPlace, "the credential field %q is retired, and nothing reads it", member.Key).
					WithHint("remove it").WithFix(credential.Remove(member)))
			default:
				r.under(diag.ManifestDoubtful).unknownKey(member, []string{"id", "label", "category", "oauth"})
			}
		}
	}
}

func (r *reader) checkCredentialID(id *document.Value) {
	const ownName = `use a name of the package's own, such as "NOTES_API_KEY"`
	switch class, certain := reservedCredentialClass(id.Text); {
	case !madeOf(id.Text, alphanumeric+"_.-") || !startsWith(id.Text, lowerCase+upperCase+"_"):
		r.under(diag.CredentialInvalid).fault(id.Place, `start with a letter or "_", and go on with letters, digits, "_", "." and "-"`, "%s is not a credential id", id.Describe())
	case len(id.Text) > maxCredentialID:
		r.under(diag.CredentialInvalid).fault(id.Place, "shorten it", "the credential id %s has %d characters, and the limit is %d", id.Describe(), len(id.Text), maxCredentialID)
	case class == "" || r.pkg.Trust == FirstParty:
	case certain:
		r.under(diag.CredentialReserved).fault(id.Place, ownName, "%s is one of the host's %s credentials, which only a first-party package may declare", id.Describe(), class)
	default:
		r.under(diag.ManifestDoubtful).fault(id.Place, ownName, "%s looks like one of the host's %s credentials, and may be refused", id.Describe(), class)
	}
}

// reservedCredentialClass names the host's class that an id is in, or, if not certain, resembles.
func reservedCredentialClass(id string) (class string, certain bool) {
	prefix, rest, _ := strings.Cut(id, ".")
	subject, field, _ := strings.Cut(rest, ".")
	switch prefix {
	case "git":
		for _, suffix := range []string{".pat", ".oauth.accessToken", ".oauth.refreshToken"} {
			if host, ok := strings.CutSuffix(rest, suffix); ok && madeOf(host, lowerCase+digits+".-") {
				return "git", true
			}
		}
	case "mcp":
		if section, key, _ := strings.Cut(field, "."); subject != "" && field != "" {
			return "MCP", (section == "env" || section == "header") && key != "" ||
				slices.Contains([]string{"accessToken", "refreshToken", "clientId", "clientSecret", "expiresAt"}, field)
		}
	case "workflow":
		if subject != "" && field == "signingSecret" {
			return "workflow", false
		}
	}
	return "", false
}
