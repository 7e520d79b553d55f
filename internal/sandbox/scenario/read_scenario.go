package scenario

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox/datadir"
	"neuralis/internal/sandbox/guard"
)

func (r reader) scenario(value *document.Value) *Scenario {
	r.object(value, "a scenario", "trust", "session", "data", "routes", "http")
	s := &Scenario{Name: value.Key, Session: r.session(value), Data: r.data(r.must.Member(value, "data", document.Object))}
	if trust := r.must.Member(value, "trust", document.String); trust != nil {
		if err := s.Trust.Set(trust.Text); err != nil {
			r.must.Fault(trust.Place, err.Error(), "%s is not a tier of trust", trust.Describe())
		}
	}
	for _, mock := range r.must.Member(value, "routes", document.Array).Items() {
		if r.object(mock, "a route mock", "package", "method", "path", "when", "status", "body", "error") {
			s.Routes = append(s.Routes, RouteMock{
				Mock:    r.mock(mock),
				Package: r.required(mock, "package", "@neuralis/brain-core").Str(),
				Path:    r.required(mock, "path", "search").Str(),
				Error:   r.must.Member(mock, "error", document.String).Str(),
			})
		}
	}
	for _, mock := range r.must.Member(value, "http", document.Array).Items() {
		if r.object(mock, "an http mock", "method", "url", "when", "status", "body") {
			s.HTTP = append(s.HTTP, HTTPMock{Mock: r.mock(mock), URL: r.address(r.required(mock, "url", "https://api.example.com/rates"))})
		}
	}
	return s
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
	if datadir.CheckPath(file.Key) == nil && path.Clean(file.Key) != "." && !strings.HasSuffix(file.Key, "/") {
		return true
	}
	r.findings.Add(ruleTestingInvalid.At(file.KeyPlace, "%s is not the path of a file in the data directory", diag.Quote(file.Key)).
		WithHint(`write a relative path with no "..", such as "notes/a.md"`))
	return false
}

func (r reader) mock(value *document.Value) Mock {
	method := cmp.Or(strings.ToUpper(r.must.Member(value, "method", document.String).Str()), http.MethodGet)
	mock := Mock{Method: method, When: value.Get("when"), Status: http.StatusOK, Body: value.Get("body")}
	if status := r.must.Member(value, "status", document.Number); status != nil {
		number, _ := status.Float()
		if mock.Status = int(number); number < 200 || number > 599 || number != float64(mock.Status) {
			r.must.Fault(status.Place, "use a whole number from 200 to 599", "%s is not the status of an answer", status.Describe())
		}
	}
	return mock
}

func (r reader) address(value *document.Value) *url.URL {
	address, err := url.Parse(value.Str())
	if err == nil && guard.IsWebAddress(address) {
		return address
	}
	if value != nil {
		r.must.Fault(value.Place, `write it whole, such as "https://api.example.com/rates"`, "%s is not a web address", value.Describe())
	}
	return &url.URL{}
}
