package layer

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/cache"
)

// reachedBy names the features that a bundle's code can reach. The bundle may come in stages.
func (t table) reachedBy(ctx context.Context, scripts ...[]byte) []string {
	last := len(scripts) - 1 // the one that changes with each edit
	found := []mentions{t.mentionsIn(scripts[last])}
	for _, script := range scripts[:last] {
		found = append(found, cache.Scan(ctx, fmt.Sprint("mentions", t), script, func() mentions { return t.mentionsIn(script) }))
	}
	return t.matching(scripts, found)
}

// mentionsIn finds how a script uses the table's names.
func (t table) mentionsIn(script []byte) mentions {
	wanted := map[string]bool{}
	for _, feature := range t {
		for _, use := range slices.Concat(feature.Globals, feature.Uses, feature.Modules) {
			global, member, _ := strings.Cut(use, ".")
			wanted[global], wanted[member] = true, true
		}
	}
	return findMentions(script, wanted)
}

func (t table) matching(scripts [][]byte, found []mentions) (names []string) {
	contains := func(text string) bool {
		return slices.ContainsFunc(scripts, func(script []byte) bool { return bytes.Contains(script, []byte(text)) })
	}
	isImported := func(module string) bool {
		return slices.ContainsFunc(found, func(m mentions) bool { return m.Modules[module] })
	}
	isUsed := func(use string) bool {
		global, member, _ := strings.Cut(use, ".")
		return (global == "" || slices.ContainsFunc(found, func(m mentions) bool { return m.Globals[global] })) &&
			(member == "" || slices.ContainsFunc(found, func(m mentions) bool { return m.Members[member] }))
	}
	reachesAny := slices.ContainsFunc(found, func(m mentions) bool { return m.AnyGlobal })
	for _, feature := range t {
		isNamed := slices.ContainsFunc(feature.Globals, isUsed) || slices.ContainsFunc(feature.Uses, isUsed) || slices.ContainsFunc(feature.Modules, isImported)
		if feature.Always || feature.Basic && reachesAny || isNamed && contains(feature.OnlyWith) {
			names = append(names, feature.Name)
		}
	}
	return names
}
