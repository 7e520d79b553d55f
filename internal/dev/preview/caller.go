package preview

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
)

// A view is a scene as one caller sees it. Its JSON is Scene in page/scene.ts.
type view struct {
	*scene
	UserID    string      `json:"userId"`
	ProjectID string      `json:"projectId"`
	AgentID   string      `json:"agentId"`
	Features  []string    `json:"features"`
	Skills    []skill     `json:"skills"`
	Surfaces  []surface   `json:"surfaces"`
	Dock      []dockEntry `json:"dock"`
}

type skill struct {
	PackageID string   `json:"packageId"`
	Skill     string   `json:"skill"`
	Title     string   `json:"title,omitempty"`
	Files     []string `json:"files,omitempty"`
}

// callerIn reads the caller from the query of the preview's address. The workbench's page/widgets.ts writes it.
func callerIn(query url.Values) sandbox.Session {
	caller := sandbox.Session{UserID: query.Get("user"), ProjectID: query.Get("project"), AgentID: query.Get("agent")}
	if query.Has("feature") {
		caller.Features = slices.DeleteFunc(query["feature"], func(name string) bool { return name == "" })
	}
	return caller
}

func (s *scene) serveView(w http.ResponseWriter, r *http.Request) {
	caller := callerIn(r.URL.Query()).Or(s.caller)
	lacking := func(own []string) []string { return slices.DeleteFunc(s.pkg.FeaturesFor(own), caller.Has) }
	required := func(declared *kernel.Surface) []string { return declared.Value.Get("requires", "features").Strings() }
	seen := view{
		scene: s, UserID: caller.UserID, ProjectID: caller.ProjectID, AgentID: caller.AgentID,
		Features: append([]string{}, caller.Features...), Skills: []skill{}, Surfaces: []surface{}, Dock: []dockEntry{},
	}
	for _, declared := range s.pkg.Skills {
		if len(lacking(declared.Features)) == 0 {
			seen.Skills = append(seen.Skills, skill{s.pkg.ID, declared.ID, declared.Frontmatter.Get("title").Str(), declared.Files})
		}
	}
	for _, shared := range s.surfaces {
		shown := *shared
		shown.Lacks = lacking(required(shown.declared))
		seen.Surfaces = append(seen.Surfaces, shown)
	}
	for _, entry := range s.dock {
		if len(lacking(required(entry.declared))) == 0 {
			seen.Dock = append(seen.Dock, *entry)
		}
	}
	sendJSON(w, seen)
}

// WidgetCaller returns who makes a widget's request to a route, and under which scenario: the preview's caller, with the
// project and the agent that the request names. It warns if that names no project. Any other request gets zero values.
func (s *Preview) WidgetCaller(w http.ResponseWriter, r *http.Request) (caller sandbox.Session, scenario string) {
	from, err := url.Parse(r.Referer())
	if err != nil || !strings.HasPrefix(from.Path, pagePrefix) {
		return sandbox.Session{}, ""
	}
	project := cmp.Or(r.Header.Get("X-Project-Id"), r.URL.Query().Get("projectId"))
	if project == "" {
		s.warn("the host would answer 400 to %s %s, which names no project; send port.getProjectId() as x-project-id", r.Method, r.URL.Path)
		// The page can observe this header for every kind of request.
		w.Header().Set("Server-Timing", "no-project")
	}
	named := sandbox.Session{ProjectID: project, AgentID: r.Header.Get("X-Agent-Id")}
	return named.Or(callerIn(from.Query())), from.Query().Get("scenario")
}
