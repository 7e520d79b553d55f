package ship

import (
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/secret"
)

// checkTokens reports each token in the files that ship. One in built code is shown in the source that it came from.
func (s *fileSelection) checkTokens(pkg *kernel.Package, imports []bundler.Import, code builtCode) (findings diag.List) {
	var built []shippedToken
	for _, file := range s.Files {
		tokens := tokensIn(pkg.Abs(file.Path), string(file.Data))
		if strings.HasPrefix(file.Path, build.DistFolder+"/") || code.files != nil && strings.HasPrefix(file.Path, build.PortableFolder+"/") {
			built = append(built, tokens...)
			continue
		}
		for _, token := range tokens {
			findings.Add(token.finding())
		}
	}
	if built == nil {
		return findings
	}
	traced, seen := map[string]bool{}, map[string]bool{}
	for _, token := range built {
		traced[token.text] = false
	}
	for _, imported := range imports {
		if seen[imported.Path] {
			continue
		}
		seen[imported.Path] = true
		text, _ := pkg.Files.ReadFile(imported.Path, archive.MaxSize) // the bundler has read it
		for _, token := range tokensIn(imported.Path, text) {
			if _, ships := traced[token.text]; !ships {
				continue
			}
			traced[token.text] = true
			// A dependency's files are published already.
			if !bundler.IsDependency(imported.Name) {
				findings.Add(token.finding())
			}
		}
	}
	for _, token := range built {
		if !traced[token.text] {
			findings.Add(token.finding())
		}
	}
	return findings
}

type shippedToken struct {
	text, kind string
	place      diag.Place
}

func tokensIn(path, text string) (tokens []shippedToken) {
	if !strings.HasPrefix(text, diag.BOM) {
		text = decodeText(text)
	}
	source, isBinary := diag.NewSource(path, text), strings.Contains(text, "\x00")
	for _, span := range secret.FindTokens(text) {
		place := source.Span(span.Start, span.End)
		if isBinary {
			place = diag.InFile(path)
		}
		tokens = append(tokens, shippedToken{text[span.Start:span.End], span.Kind, place})
	}
	return tokens
}

func (t shippedToken) finding() diag.Finding {
	return rulePackToken.At(t.place, "%s would ship with the package", t.kind).
		WithHint("remove it, and revoke it if it was ever shared; %s; if it is made up or public, switch this rule off for the file in neuralis.check.json", secret.Advice)
}

var rulePackToken = diag.Define(diag.Rule{
	ID: "pack/token", Basis: diag.Advice, Check: diag.Error, Command: example.PackDryRun,
	Summary: "A file that ships holds a token of a well-known shape",
	Explanation: "Whoever has the archive or the deployed folder can read it, in bundled code too. " +
		"Tokens are known by their issuer's prefix. A placeholder, such as one with EXAMPLE or xxxxxx in it, passes.",
	Failing: example.ToolSource("console.log('ghp_"+diag.FillerMark+"');\n"+example.EchoHandler).Filled("A", 36),
	Passing: example.ToolSource("console.log('ghp_"+diag.FillerMark+"');\n"+example.EchoHandler).Filled("x", 36),
})
