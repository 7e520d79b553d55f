package kernel

import (
	"fmt"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

// Without these, folders that each link twice to the next would double the walk at every step.
const (
	maxLinksInPath = 8  // links to folders, one within the other
	maxLinkVisits  = 16 // paths by which one such link is reached
)

// mayFollow counts a visit to a link to a folder, and warns of the first that is past a limit.
func (r *reader) mayFollow(link, realLink string) bool {
	t := r.tree
	if t.linkVisits[realLink]++; t.linkVisits[realLink] <= maxLinkVisits && t.linksEntered < maxLinksInPath {
		return true
	}
	if !t.tangled {
		t.tangled = true
		r.findings.Add(ruleFileTangledLinks.At(diag.InFile(r.pkg.Abs(link)), "this link is not followed: too many links to folders lead to it").
			WithHint("link straight to the folder that is meant, or put a copy in its place"))
	}
	return false
}

var ruleFileTangledLinks = diag.Define(diag.Rule{
	ID: "file/tangled-links", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning,
	Summary: "Links to folders lead on to one another too often",
	Explanation: fmt.Sprintf("A path may pass through %d links to folders, and one link is followed by at most %d paths. "+
		"What lies past that is not read under that name. Only the first such link is reported.", maxLinksInPath, maxLinkVisits),
	Failing: chainOfLinks(maxLinksInPath + 1),
	Passing: chainOfLinks(1),
})

func chainOfLinks(links int) diag.Example {
	chain := example.File(fmt.Sprintf("d%d/notes.txt", links), "Notes.")
	for i := range links {
		chain = chain.And(example.Link(fmt.Sprintf("d%d/next", i), fmt.Sprintf("../d%d", i+1)))
	}
	return chain
}
