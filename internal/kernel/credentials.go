package kernel

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const maxCredentialID = 128

var retiredCredentialFields = []string{"description", "isSecret", "isRequired", "scopeHint", "envVar"}

func (r *reader) readCredentials(list *document.Value) {
	must := r.under(ruleCredentialInvalid)
	credentials := must.Items(list, document.Object)
	must.Distinct(document.Each(credentials, "id"), "credential id")
	for _, credential := range credentials {
		id, label := must.Need(credential, "id", `"NOTES_API_KEY"`), must.Need(credential, "label", `"Notes API key"`)
		must.Text(label)
		if must.Text(id) {
			r.checkCredentialID(id)
			r.pkg.Credentials = append(r.pkg.Credentials, id.Text)
		}
		for _, member := range credential.Members() {
			switch {
			case member.Key == "id" || member.Key == "label":
			case member.Key == "category":
				must.Is(member, document.String)
			case member.Key == "oauth":
				must.Is(member, document.Bool)
			case slices.Contains(retiredCredentialFields, member.Key):
				r.findings.Add(ruleCredentialRetiredField.At(member.KeyPlace, "the credential field %q is retired, and nothing reads it", member.Key).
					WithHint("remove it").WithFix(credential.Remove(member)))
			default:
				r.under(ruleManifestDoubtful).UnknownKey(member, []string{"id", "label", "category", "oauth"})
			}
		}
	}
}

func (r *reader) checkCredentialID(id *document.Value) {
	const ownName = `use a name of the package's own, such as "NOTES_API_KEY"`
	switch class, certain := reservedCredentialClass(id.Text); {
	case !madeOf(id.Text, alphanumeric+"_.-") || !startsWith(id.Text, lowerCase+upperCase+"_"):
		r.under(ruleCredentialInvalid).Fault(id.Place, `start with a letter or "_", and go on with letters, digits, "_", "." and "-"`, "%s is not a credential id", id.Describe())
	case len(id.Text) > maxCredentialID:
		r.under(ruleCredentialInvalid).Fault(id.Place, "shorten it", "the credential id %s has %d characters, and the limit is %d", id.Describe(), len(id.Text), maxCredentialID)
	case class == "" || r.pkg.Trust == FirstParty:
	case certain:
		r.under(ruleCredentialReserved).Fault(id.Place, ownName, "%s is one of the host's %s credentials, which only a first-party package may declare", id.Describe(), class)
	default:
		r.under(ruleManifestDoubtful).Fault(id.Place, ownName, "%s looks like one of the host's %s credentials, and may be refused", id.Describe(), class)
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

var (
	ruleCredentialInvalid = diag.Define(diag.Rule{
		ID: "credential/invalid", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A credential is malformed",
		Explanation: "Each has a label and an id of its own. The id becomes a file's name, so it has at most 128 plain characters.",
		Failing:     example.Manifest(`"credentials": [{"id": "crm/key", "label": "CRM key"}]`),
		Passing:     example.Manifest(`"credentials": [{"id": "CRM_KEY", "label": "CRM key"}]`),
	})
	ruleCredentialReserved = diag.Define(diag.Rule{
		ID: "credential/reserved", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A credential's id belongs to the host",
		Explanation: "The host resolves git and MCP credentials for each member. Only a first-party package may declare one.",
		Failing:     example.Manifest(`"credentials": [{"id": "git.github.com.pat", "label": "Token"}]`),
		Passing:     example.Manifest(`"credentials": [{"id": "demo.github.token", "label": "Token"}]`),
	})
	ruleCredentialRetiredField = diag.Define(diag.Rule{
		ID: "credential/retired-field", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A credential has a retired field",
		Explanation: "Nothing reads description, isSecret, isRequired, scopeHint or envVar. `neuralis check --fix` removes them.",
		Failing:     example.Manifest(`"credentials": [{"id": "CRM_KEY", "label": "CRM key", "isSecret": true}]`),
		Passing:     example.Manifest(`"credentials": [{"id": "CRM_KEY", "label": "CRM key"}]`),
	})
)
