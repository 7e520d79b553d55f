package layer

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

const staticsFile = "engine/regexp-statics.ts"

// staticsFeatures has a row for each way to spell RegExp.$1 and its kin. A member would not do, since "$1" is a common string.
func staticsFeatures() (rows []Feature) {
	for _, member := range []string{".$", `["$`, ".input", ".lastMatch", ".lastParen", ".leftContext", ".rightContext"} {
		spelling := "RegExp" + member
		rows = append(rows, Feature{Name: spelling, File: staticsFile, Uses: []string{"RegExp"}, OnlyWith: spelling, Needs: []string{"matches"}})
	}
	return rows
}

// The mark is on a subclass, since split and matchAll copy their pattern.
const markPattern = `class __LayerRegExp extends RegExp{get[Symbol.for("neuralis.layerPattern")](){}}` +
	"const __layerPattern=(pattern)=>Object.setPrototypeOf(pattern,__LayerRegExp.prototype);" +
	"function __NewLayerPattern(...args){return __layerPattern(new RegExp(...args))}\n"

// withMarkedPatterns marks the patterns in the layer's code if it has RegExp.$1, which must tell only of the package's matches.
func (t table) withMarkedPatterns(code []byte) []byte {
	if !slices.ContainsFunc(t, func(f Feature) bool { return f.File == staticsFile }) {
		return code
	}
	marked, copied := []byte(markPattern), 0
	afterNew := false
	for token := range jsast.Tokens(code) {
		if token.Kind == js.RegExpToken {
			marked = append(marked, slices.Concat(code[copied:token.Start], []byte(" __layerPattern("), token.Text, []byte(")"))...)
			copied = token.End()
		} else if afterNew && token.Is("RegExp") {
			marked = append(append(marked, code[copied:token.Start]...), "__NewLayerPattern"...)
			copied = token.End()
		}
		afterNew = token.Is("new")
	}
	return append(marked, code[copied:]...)
}
