package scenario

import (
	"path"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox/guard"
	"neuralis/internal/secret"
)

func (r reader) scenario(value *document.Value) *Scenario {
	r.object(value, "a scenario", "trust", "session", "data", "secrets", "routes", "http", "now", "seed")
	s := &Scenario{Name: value.Key, Session: r.session(value), Data: r.data(r.must.Member(value, "data", document.Object))}
	if trust := r.must.Member(value, "trust", document.String); trust != nil && s.Trust.Set(trust.Text) != nil {
		r.findings.Add(ruleTestingInvalid.At(trust.Place, "%s is not a tier of trust", trust.Describe()).
			WithHint("use %s", diag.OneOf(kernel.TrustNames)).SuggestNearest(trust.Text, kernel.TrustNames))
	}
	s.Now, s.Seed = r.now(r.must.Member(value, "now", document.String)), r.seed(value.Get("seed"))
	s.Secrets = r.secrets(r.must.Member(value, "secrets", document.Object))
	r.mocks(s, value)
	return s
}

func (r reader) secrets(value *document.Value) map[string]string {
	values := map[string]string{}
	for _, member := range value.Members() {
		switch {
		case !secret.IsName(member.Key):
			r.must.Fault(member.KeyPlace, "use "+secret.NameRule, "%s cannot name a secret", diag.Quote(member.Key))
		case strings.TrimSpace(member.Str()) == "":
			r.must.Fault(member.Place, `write a made-up one, such as "dummy-key"`, "the secret %s needs a text that is not blank", member.Key)
		default:
			values[member.Key] = member.Text
		}
	}
	return values
}

// The years that WASI's clock, a count of nanoseconds, can tell with room to run.
const firstYear, lastYear = 1970, 2200

func (r reader) now(value *document.Value) time.Time {
	if value == nil {
		return time.Time{}
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if now, err := time.Parse(layout, value.Text); err == nil && now.UTC().Year() >= firstYear && now.UTC().Year() <= lastYear {
			return now
		}
	}
	r.must.Fault(value.Place, `write a date, or a time with its zone, such as "2031-03-04T05:06:07Z"`,
		"%s is not a time in the years %d to %d", value.Describe(), firstYear, lastYear)
	return time.Time{}
}

func (r reader) seed(value *document.Value) string {
	if value == nil {
		return ""
	}
	if !value.Is(document.Number) && value.Str() == "" {
		r.must.Fault(value.Place, "use a number or a word, such as 1", "%s is not a seed", value.Describe())
	}
	if number, ok := value.Float(); ok {
		return plainNumber(number)
	}
	return value.Text
}

func (r reader) session(owner *document.Value) Session {
	value := owner.Get("session")
	r.object(value, "a session", "userId", "projectId", "agentId", "features")
	session := Session{
		UserID:    r.must.Member(value, "userId", document.String).Str(),
		ProjectID: r.must.Member(value, "projectId", document.String).Str(),
		AgentID:   r.must.Member(value, "agentId", document.String).Str(),
	}
	if features := r.must.Member(value, "features", document.Array); features != nil {
		session.Features = append([]string{}, features.Strings()...)
		r.must.Items(features, document.String)
	}
	return session
}

func (r reader) data(value *document.Value) map[string]string {
	if value == nil {
		return nil
	}
	files := map[string]string{}
	for _, file := range value.Members() {
		if r.dataFile(file) {
			files[path.Clean(file.Key)] = file.Text
		}
	}
	for _, file := range value.Members() {
		for folder := path.Dir(path.Clean(file.Key)); folder != "." && folder != "/"; folder = path.Dir(folder) {
			if _, isFile := files[folder]; isFile {
				r.findings.Add(ruleTestingInvalid.At(file.KeyPlace, "%s lies within %s, which is a file", diag.Quote(file.Key), diag.Quote(folder)).
					WithHint("rename one of the two"))
			}
		}
	}
	return files
}

func (r reader) dataFile(file *document.Value) bool {
	return r.dataPath(file) && r.must.Expect(file, document.String, "the text of "+diag.Quote(file.Key))
}

func (r reader) dataPath(file *document.Value) bool {
	if guard.CheckDataPath(file.Key) == nil && path.Clean(file.Key) != "." && !strings.HasSuffix(file.Key, "/") {
		return true
	}
	r.findings.Add(ruleTestingInvalid.At(file.KeyPlace, "%s is not the path of a file in the data directory", diag.Quote(file.Key)).
		WithHint(`write a relative path with no "..", such as "notes/a.md"`))
	return false
}
