package lint

import (
	"html"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
)

// These give the URLs that a browser would load for the text at a place.

// loadedRelations are the kinds of <link> that load their target.
var loadedRelations = []string{"stylesheet", "icon", "preload", "modulepreload"}

func elementReferences(element string, attributes map[string]kernel.Named) []kernel.Named {
	var references []kernel.Named
	if style, ok := attributes["style"]; ok {
		references = cssReferences(style.Place)
	}
	switch element {
	case "script", "img", "source", "video", "audio", "track", "iframe", "embed", "input":
		references = append(references, attributes["src"], attributes["poster"])
		// The commas of a data URL would be taken for separators.
		if set := attributes["srcset"]; !strings.Contains(set.Name, "data:") {
			for candidate := range strings.SplitSeq(set.Name, ",") {
				address, _, _ := strings.Cut(strings.TrimSpace(candidate), " ")
				references = append(references, kernel.Named{Name: address, Place: set.Place})
			}
		}
	case "image", "use":
		references = append(references, attributes["href"], attributes["xlink:href"])
	case "object":
		references = append(references, attributes["data"])
	case "link":
		loads := func(relation string) bool { return slices.Contains(loadedRelations, relation) }
		if slices.ContainsFunc(strings.Fields(strings.ToLower(attributes["rel"].Name)), loads) {
			references = append(references, attributes["href"])
		}
	}
	return references
}

func cssReferences(place diag.Place) []kernel.Named {
	input := parse.NewInputString(place.Text())
	lexer := css.NewLexer(input)
	var references []kernel.Named
	atRule := ""
	for {
		token, data := lexer.Next()
		end := place.Start + input.Offset()
		address := ""
		switch {
		case token == css.ErrorToken:
			return references
		case token == css.AtKeywordToken:
			atRule = strings.ToLower(string(data))
		case token == css.SemicolonToken || token == css.LeftBraceToken:
			atRule = ""
		case token == css.URLToken && atRule != "@namespace":
			_, address, _ = strings.Cut(strings.TrimSuffix(string(data), ")"), "(")
		case token == css.StringToken && atRule == "@import":
			address = string(data)
		}
		if address = strings.Trim(html.UnescapeString(address), " \t\r\n\"'"); address != "" {
			references = append(references, kernel.Named{Name: address, Place: place.Source.Span(end-len(data), end)})
		}
	}
}

func (f frameScript) imports() (references []kernel.Named) {
	for node := range jsast.All[js.INode](f.script.Tree) {
		quoted := importedBy(node)
		// A bare name is for an import map to resolve.
		if address := jsast.Unquote(quoted); strings.IndexAny(address, "./") == 0 || strings.Contains(address, "://") {
			references = append(references, kernel.Named{Name: address, Place: f.placeOf(quoted)})
		}
	}
	return references
}

// importedBy returns the quoted name in an import, static or dynamic, and nil for any other node.
func importedBy(node js.INode) []byte {
	switch node := node.(type) {
	case *js.ImportStmt:
		return node.Module
	case *js.ExportStmt:
		return node.Module
	case *js.CallExpr:
		if string(jsast.Literal(node.X)) == "import" && len(node.Args.List) > 0 && jsast.IsQuoted(jsast.Literal(node.Args.List[0].Value)) {
			return jsast.Literal(node.Args.List[0].Value)
		}
	}
	return nil
}
