package preview

import (
	"net/http"
	"slices"

	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
)

// A view is a scene as one caller sees it. Its JSON is Scene in page/scene.ts.
type view struct {
	*scene
	Scenario  string      `json:"scenario"`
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

func (s *Preview) serveView(scene *scene, w http.ResponseWriter, r *http.Request) {
	named, scenario, err := callerIn(r.URL.RawQuery)
	usual := scene.caller
	if err == nil && scenario != "" {
		usual, err = s.options.ScenarioCaller(r.Context(), scene.pkg.Dir, scenario)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	sendJSON(w, scene.viewFor(named.Or(usual), scenario))
}

func (s *scene) viewFor(caller sandbox.Session, scenario string) view {
	lacking := func(own []string) []string { return slices.DeleteFunc(s.pkg.FeaturesFor(own), caller.Has) }
	required := func(declared *kernel.Surface) []string { return declared.Value.Get("requires", "features").Strings() }
	seen := view{
		scene: s, Scenario: scenario, UserID: caller.UserID, ProjectID: caller.ProjectID, AgentID: caller.AgentID,
		Features: append([]string{}, caller.Features...), Skills: []skill{}, Surfaces: []surface{}, Dock: []dockEntry{},
	}
	for _, declared := range s.pkg.Skills {
		if len(lacking(declared.Features)) == 0 {
			seen.Skills = append(seen.Skills, skill{s.pkg.ID, declared.ID, declared.Frontmatter.Get("title").Str(), declared.Files})
		}
	}
	isHidden := map[string]bool{} // by widget type; the last that is declared wins
	for _, shared := range s.surfaces {
		shown := *shared
		shown.Lacks = lacking(required(shown.declared))
		seen.Surfaces = append(seen.Surfaces, shown)
		if shown.Kind == kernel.Widget {
			isHidden[shown.Type] = len(shown.Lacks) > 0
		}
	}
	for _, entry := range s.dock {
		if len(lacking(required(entry.declared))) == 0 && !isHidden[entry.Widget] {
			seen.Dock = append(seen.Dock, *entry)
		}
	}
	return seen
}
