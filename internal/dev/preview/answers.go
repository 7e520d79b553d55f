package preview

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
)

// An Answer is a tool's call with its result. Its JSON is Answer in page/cards.ts.
type Answer struct {
	Scenario string          `json:"-"`
	Tool     string          `json:"tool"`
	Input    string          `json:"input"` // as it was sent
	Result   json.RawMessage `json:"result"`
}

// answers holds the last answer of each tool that a card matches, for each scenario, oldest first.
type answers struct {
	mutex   sync.Mutex
	list    []*Answer
	changed chan struct{} // closed when list is replaced
}

// Answered draws the cards that match a tool, in each open preview of that scenario.
func (s *Preview) Answered(answer Answer) {
	scene := s.scene.Load()
	if scene == nil || !slices.ContainsFunc(scene.surfaces, func(card *surface) bool { return slices.Contains(card.Tools, answer.Tool) }) {
		return
	}
	a := &s.answers
	a.mutex.Lock()
	defer a.mutex.Unlock()
	isReplaced := func(old *Answer) bool { return old.Scenario == answer.Scenario && old.Tool == answer.Tool }
	a.list = append(slices.DeleteFunc(slices.Clone(a.list), isReplaced), &answer)
	close(a.changed)
	a.changed = make(chan struct{})
}

func (a *answers) current() ([]*Answer, <-chan struct{}) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.list, a.changed
}

// streamAnswers sends a scenario's answers as server-sent events, and then each new one.
func (s *Preview) streamAnswers(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	var sent []*Answer
	for {
		list, changed := s.answers.current()
		for _, answer := range list {
			if answer.Scenario == r.URL.Query().Get("scenario") && !slices.Contains(sent, answer) {
				text, _ := json.Marshal(answer) // the result is the sandbox's JSON
				fmt.Fprintf(w, "data: %s\n\n", text)
			}
		}
		sent = list
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		case <-s.closed:
			return
		}
	}
}
