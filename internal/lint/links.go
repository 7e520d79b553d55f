package lint

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
	"neuralis/internal/kernel"
)

// checkLinks follows relative links from a SKILL.md through the skill's markdown files, as an agent would.
func (s *subject) checkLinks(skill *kernel.Markdown) {
	folder := filepath.Dir(skill.Source.Path)
	seen := map[string]bool{skill.Source.Path: true}
	var follow func(source *diag.Source, body int)
	follow = func(source *diag.Source, body int) {
		for _, link := range markdownLinks(source, body) {
			relative, ok := relativeFile(link.Name)
			if !ok {
				continue
			}
			target := filepath.Join(filepath.Dir(source.Path), filepath.FromSlash(relative))
			switch {
			case !fspath.Within(s.Dir, target):
				s.findings.Add(ruleContentBrokenLink.At(link.Place, "the link to %s leaves the package", diag.Quote(link.Name)).
					WithHint("copy the file into the skill's folder, or link to it by its URL"))
			case !s.Files.Exists(target):
				s.findings.Add(ruleContentBrokenLink.At(link.Place, "the link to %s leads to no file", diag.Quote(link.Name)).
					WithHint("%sa link is relative to the file that holds it", diag.DidYouMean(filepath.Base(target), s.namesIn(filepath.Dir(target)))))
			case filepath.Ext(target) == ".md" && fspath.Within(folder, target) && !seen[target]:
				seen[target] = true
				if linked := s.readInside(target); linked != nil {
					follow(linked, 0)
				}
			}
		}
	}
	follow(skill.Source, skill.Body)
}

// readInside gives a file's text, or nil if it is no text or a link takes it out of the package.
func (s *subject) readInside(path string) *diag.Source {
	if !s.Files.ReallyWithin(s.Dir, path) {
		return nil
	}
	var ignored diag.List
	return document.Read(s.Files, path, &ignored)
}

// relativeFile gives the file that a link's destination names, unless it is a URL, an anchor or a placeholder.
func relativeFile(destination string) (string, bool) {
	file, _, _ := strings.Cut(destination, "#")
	file, _, _ = strings.Cut(file, "?")
	if file == "" || strings.ContainsAny(file, ":{}<>[]$*…") || strings.ContainsAny(file[:1], "/~") || strings.Contains(file, "...") {
		return "", false
	}
	if decoded, err := url.PathUnescape(file); err == nil {
		file = decoded
	}
	// A bare word, as in [title](url), is a template for the agent to fill in.
	return file, strings.ContainsAny(file, "./")
}

// markdownLinks gives the destination of each link and image after an offset. Code holds none.
func markdownLinks(source *diag.Source, from int) []kernel.Named {
	if !strings.Contains(source.Text[from:], "](") && !strings.Contains(source.Text[from:], "]:") {
		return nil
	}
	body := []byte(source.Text[from:])
	reader := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...), parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
	var links []kernel.Named
	add := func(node ast.Node, destination []byte) {
		start, found := document.OffsetIn(body, destination)
		if !found {
			start = max(node.Pos(), 0)
		}
		links = append(links, kernel.Named{
			Name:  string(util.ResolveEntityNames(util.UnescapePunctuations(destination))),
			Place: source.Span(from+start, from+start+len(destination)),
		})
	}
	_ = ast.Walk(reader.Parse(text.NewReader(body)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			add(node, link.Destination)
		} else if image, ok := node.(*ast.Image); ok && entering {
			add(node, image.Destination)
		}
		return ast.WalkContinue, nil
	})
	return links
}

var (
	ruleContentBrokenLink = diag.Define(diag.Rule{
		ID: "content/broken-link", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A relative link in a skill leads to no file of the package",
		Explanation: "The agent follows such links to read on. SKILL.md is searched, and the skill's markdown files that it leads to; code is not.",
		Failing:     example.GreetSkill("Follow [the style guide](style.md)."),
		Passing:     example.GreetSkill("Follow [the style guide](style.md).").And(example.File("skills/greet/style.md", "Be warm.")),
	})
)
