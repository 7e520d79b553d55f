package layer

import "regexp"

// pluralsFolder has CLDR's plural rules, which guest/layer/intl/plural-data.ts reads.
const pluralsFolder = "node_modules/cldr-core/supplemental"

var samplesAndPrefixes = regexp.MustCompile(` *@(integer|decimal)[^"]*|pluralRule-count-|pluralRange-start-`)

// shrinkPlurals drops each rule's sample numbers, and the start that all keys share.
func shrinkPlurals(rules []byte) []byte {
	return samplesAndPrefixes.ReplaceAll(rules, nil)
}
