package lint

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// maxUnclosedScan limits the parser's work on one file, in bytes. At each bracket or backtick that opens nothing,
// it may read to the end of the paragraph, which takes quadratic time.
const maxUnclosedScan = 200_000_000

// The parser also takes quadratic time over list markers that open one line, and over link definitions.
const (
	maxLineMarkers = 1000 // in bytes
	maxDefinitions = 10_000
)

// mentions are the ways in which markdown can name a file.
type mentions struct {
	links     []kernel.Named // the destinations of links and images
	codeSpans []kernel.Named
	stoppedAt *diag.Place // where a limit was reached, if one was
}

// markdownMentions reads a file from an offset. Code blocks hold no mentions.
func markdownMentions(source *diag.Source, from int) mentions {
	if rest := source.Text[from:]; !strings.Contains(rest, "](") && !strings.Contains(rest, "]:") && !strings.Contains(rest, "`") {
		return mentions{}
	}
	end := from + withinLimits(source.Text[from:])
	body := []byte(source.Text[from:end])
	var found mentions
	if end < len(source.Text) {
		found.stoppedAt = new(source.Span(end, end+1))
	}
	add := func(node ast.Node, destination []byte) {
		start, inBody := document.OffsetIn(body, destination)
		if !inBody {
			start = max(node.Pos(), 0)
		}
		found.links = append(found.links, kernel.Named{
			Name:  string(util.ResolveEntityNames(util.UnescapePunctuations(destination))),
			Place: source.Span(from+start, from+start+len(destination)),
		})
	}
	var budget scanBudget
	_ = ast.Walk(budget.newParser().Parse(text.NewReader(body)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			add(node, node.Destination)
		case *ast.Image:
			add(node, node.Destination)
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				place := source.Span(from+node.Segment.Start, from+node.Segment.Stop)
				found.codeSpans = append(found.codeSpans, kernel.Named{Name: place.Text(), Place: place})
			}
		}
		return ast.WalkContinue, nil
	})
	if budget.spent > maxUnclosedScan {
		found.stoppedAt = new(source.Span(from+budget.offset, from+budget.offset+1))
	}
	return found
}

// withinLimits returns the length of the lines before the first that passes maxLineMarkers or maxDefinitions.
func withinLimits(markdown string) (length int) {
	definitions := 0
	for line := range strings.Lines(markdown) {
		definitions += strings.Count(line, "]:")
		markers := line[:len(line)-len(strings.TrimLeft(line, "-+*>.)0123456789 \t"))]
		if definitions > maxDefinitions || len(markers) > maxLineMarkers {
			break
		}
		length += len(line)
	}
	return length
}

type scanBudget struct {
	spent  int
	offset int // of the last mark that opened nothing
}

// newParser leaves out emphasis, which cannot hide a link.
func (b *scanBudget) newParser() parser.Parser {
	var inline []util.PrioritizedValue
	for i, inner := range []parser.InlineParser{parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewRawHTMLParser()} {
		inline = append(inline, util.Prioritized(budgetedParser{inner, b}, i))
	}
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(inline...), parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
}

// A budgetedParser parses nothing once the budget is spent.
type budgetedParser struct {
	parser.InlineParser
	budget *scanBudget
}

func (p budgetedParser) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if p.budget.spent > maxUnclosedScan {
		return nil
	}
	_, at := block.Position()
	node := p.InlineParser.Parse(parent, block, context)
	if lines := parent.Lines(); (node == nil || node.Kind() == ast.KindText) && lines.Len() > 0 {
		p.budget.spent += lines.At(lines.Len()-1).Stop - at.Start
		p.budget.offset = at.Start
	}
	return node
}

func (p budgetedParser) CloseBlock(parent ast.Node, block text.Reader, context parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, context)
	}
}
