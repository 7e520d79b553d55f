package layer

import (
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
	"neuralis/internal/pinned"
)

// legacyLabel is the mention of an encoding that needs tables. It is no name in JavaScript.
const legacyLabel = "#legacy label"

var legacyEncodings = Feature{
	Name: "legacy encodings", File: "legacy-encodings.ts", Uses: []string{legacyLabel},
	Needs: []string{"TextDecoder"}, Packages: []pinned.Package{pinned.Encodings},
}

// plainLabel matches the usual labels of guest/web/encoding/charsets.ts. A rarer one only brings in tables for nothing.
var plainLabel = regexp.MustCompile(`^(?i:utf-?8|utf-16(le|be)?|latin1|(us-)?ascii|iso-8859-1|windows-1252)$`)

// mayDecodeLegacyText reports whether a node is a decoder's class, used in a way that could give it any label.
func mayDecodeLegacyText(node js.INode, parents []js.INode) bool {
	var name string
	switch n := node.(type) {
	case *js.Var:
		name = strings.TrimRight(string(n.Data), "0123456789") // esbuild numbers a name that is taken
	case *js.DotExpr, *js.IndexExpr:
		_, key := jsast.Member(n)
		name = jsast.Unquote(jsast.Literal(key))
	}
	if name != "TextDecoder" && name != "TextDecoderStream" {
		return false
	}
	switch parent := parents[len(parents)-1].(type) {
	case *js.NewExpr:
		return js.INode(parent.X) != node || parent.Args != nil && len(parent.Args.List) > 0 && !isPlainLabel(parent.Args.List[0].Value)
	case *js.UnaryExpr, *js.IfStmt, *js.DotExpr:
		return false
	case *js.CondExpr:
		return js.INode(parent.Cond) != node
	case *js.BindingElement:
		return js.INode(parent.Default) == node
	case *js.BinaryExpr: // only these operators pass on an operand
		return parent.Op == js.OrToken || parent.Op == js.NullishToken ||
			js.INode(parent.Y) == node && (parent.Op == js.EqToken || parent.Op == js.AndToken || parent.Op == js.CommaToken)
	}
	return true
}

func isPlainLabel(argument js.IExpr) bool {
	if unary, ok := argument.(*js.UnaryExpr); ok {
		return unary.Op == js.VoidToken
	}
	label, ok := jsast.String(argument)
	return ok && plainLabel.MatchString(label)
}
