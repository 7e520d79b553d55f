package stage

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
)

// AdmitCall reads a widget's request to a route as the host would: it takes the project and the agent that the request
// names. If that names no project, it warns. It leaves any other caller's request alone.
func (s *Stage) AdmitCall(w http.ResponseWriter, r *http.Request) {
	if from, err := url.Parse(r.Referer()); err != nil || !strings.HasPrefix(from.Path, pagePrefix) {
		return
	}
	project := cmp.Or(r.Header.Get("X-Project-Id"), r.URL.Query().Get("projectId"))
	if project == "" {
		s.warn("the host would answer 400 to %s %s, which names no project; send port.getProjectId() as x-project-id", r.Method, r.URL.Path)
		// The page can observe this header for every kind of request.
		w.Header().Set("Server-Timing", "no-project")
	}
	for header, value := range map[string]string{"X-Neuralis-Project": project, "X-Neuralis-Agent": r.Header.Get("X-Agent-Id")} {
		r.Header.Set(header, cmp.Or(r.Header.Get(header), value))
	}
}
