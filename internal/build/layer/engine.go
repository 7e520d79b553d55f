package layer

import "strings"

// engineFeatures make the language the same under both compilers' engines. Each file says what it bridges.
// Those that every module has are for what the dispatcher and the layer use themselves.
var engineFeatures = []Feature{
	{Name: "push", File: "engine/push.ts", Always: true},
	{Name: "waiting functions", File: "engine/waiting.ts", Always: true},
	{Name: "JSON", File: "engine/json.ts", Always: true},
	{Name: "nested arrays", File: "engine/nested-arrays.ts", Always: true},
	{Name: "error stacks", File: "engine/error-stack.ts", Always: true},
	{Name: "RegExp", File: "engine/regexp.ts", Basic: true, Uses: strings.Fields("RegExp .match .matchAll .search")},
	{
		Name: "matches", File: "engine/regexp-exec.ts", Basic: true, Needs: []string{"RegExp"},
		Uses: strings.Fields(".exec .test .match .matchAll .search .replace .replaceAll .split"),
	},
	{Name: "sort", File: "engine/sort.ts", Basic: true, Uses: strings.Fields(".sort .toSorted")},
	{Name: "asUintN", File: "engine/bigint.ts", Basic: true, Uses: []string{".asUintN"}},
	{Name: "fromAsync", File: "engine/from-async.ts", Basic: true, Uses: []string{".fromAsync"}},
	{
		Name: "iterator helpers", File: "engine/iterators.ts",
		Uses: strings.Fields("Iterator .map .filter .take .drop .flatMap .find .some .every .forEach .reduce"),
	},
	{Name: "proposals", File: "engine/proposals.ts", Uses: strings.Fields("Iterator .chunks .includes .join .windows .sliceToImmutable .transferToImmutable")},
	{Name: "Date", File: "engine/date.ts", Basic: true, NotForLayer: true, Uses: []string{"Date"}},
	{Name: "date setters", File: "engine/date-setters.ts", Basic: true, NotForLayer: true, Uses: []string{"Date"}},
}
