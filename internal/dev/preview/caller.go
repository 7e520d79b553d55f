package preview

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/sandbox"
)

// An open stage names its caller in this header and in a cookie, as a query. page/caller.ts has the other half.
const (
	CallerHeader = "X-Neuralis-Stage"
	cookiePrefix = "neuralis-stage-"
)

var callerKeys = []string{"scenario", "user", "project", "agent", "feature"}

// isFromPage reports whether one of this server's pages made a request, rather than the address bar or a program.
func isFromPage(r *http.Request) bool {
	return r.Header.Get("Sec-Fetch-Site") == "same-origin"
}

// serveStage tells the stage whether a page opened it. It cannot see that itself, since a link may withhold its referrer.
func serveStage(w http.ResponseWriter, r *http.Request) {
	content, _ := page.ReadFile("page/index.html") // it is embedded
	if isFromPage(r) {
		content = bytes.Replace(content, []byte("<body"), []byte("<body data-opened-by-page"), 1)
	}
	sendFile(w, "index.html", content)
}

// callerIn reads a caller and a scenario from a query. The workbench's page/widgets.ts writes one.
// It refuses what it would otherwise skip, since a caller who is not named holds every feature.
func callerIn(rawQuery string) (caller sandbox.Session, scenario string, err error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return caller, "", fmt.Errorf("the address cannot be read: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		switch isKnown := slices.Contains(callerKeys, key); {
		case !isKnown && diag.Resembles(key, callerKeys...):
			return caller, "", fmt.Errorf("the address has %s; %sIt takes %s", diag.Quote(key), diag.DidYouMean(key, callerKeys), strings.Join(callerKeys, ", "))
		case isKnown && key != "feature" && len(query[key]) > 1:
			return caller, "", fmt.Errorf("the address has %s more than once; keep one", diag.Quote(key))
		}
	}
	caller = sandbox.Session{UserID: query.Get("user"), ProjectID: query.Get("project"), AgentID: query.Get("agent")}
	if query.Has("feature") {
		caller.Features = slices.DeleteFunc(query["feature"], func(name string) bool { return name == "" })
	}
	return caller, query.Get("scenario"), nil
}

// A WidgetCall says who makes a widget's request to a route, and under which scenario.
type WidgetCall struct {
	Caller   sandbox.Session
	Scenario string
}

// WidgetCall returns the stage's caller, with the project and the agent that the request names. It warns if that names
// no project. It returns nil for a request that is not a widget's, and an error if it cannot tell whose it is.
func (s *Preview) WidgetCall(w http.ResponseWriter, r *http.Request) (*WidgetCall, error) {
	query, err := stageQuery(r)
	if err == nil && r.Header.Get("Sec-Fetch-Dest") == "document" {
		// A route may answer with a page, whose links and forms then keep the caller that opened it.
		http.SetCookie(w, &http.Cookie{Name: cookieName(r), Value: query, Path: "/api/packages", SameSite: http.SameSiteStrictMode})
	}
	if query == "" {
		return nil, err
	}
	caller, scenario, err := callerIn(query)
	if err != nil {
		return nil, err
	}
	project := cmp.Or(r.Header.Get("X-Project-Id"), r.URL.Query().Get("projectId"))
	if project == "" {
		s.warn("the host would answer 400 to %s %s, which names no project; send port.getProjectId() as x-project-id", r.Method, r.URL.Path)
		// The page can observe this header for every kind of request.
		w.Header().Set("Server-Timing", "no-project")
	}
	named := sandbox.Session{ProjectID: project, AgentID: r.Header.Get("X-Agent-Id")}
	return &WidgetCall{named.Or(caller), scenario}, nil
}

// stageQuery returns the caller of the stage that sent a request, or "" if none did. An image, a link or a worker
// cannot send the header, so the cookies of the browser's open stages decide, provided that they agree.
func stageQuery(r *http.Request) (string, error) {
	query := r.Header.Get(CallerHeader)
	if query != "" || !isFromPage(r) || r.Header.Values("X-Neuralis-Features") != nil {
		return query, nil
	}
	for _, cookie := range r.Cookies() {
		if !strings.HasPrefix(cookie.Name, cookieName(r)+"-") {
			continue
		}
		if query != "" && query != cookie.Value {
			return "", errors.New("previews with different callers are open, and only fetch and XMLHttpRequest say which one they come from; close the others")
		}
		query = cookie.Value
	}
	if query != "" {
		return query, nil
	}
	routePage, err := r.Cookie(cookieName(r))
	if err != nil {
		return "", errors.New("this request comes from a page but from no open preview, so its caller is unknown; send X-Neuralis-Features")
	}
	return routePage.Value, nil
}

// cookieName names the cookie of a route's page; each stage adds a suffix. It has the port, since ports share cookies.
func cookieName(r *http.Request) string {
	return cookiePrefix + (&url.URL{Host: r.Host}).Port()
}
