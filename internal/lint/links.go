package lint

import (
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// checkLinks follows relative links from a SKILL.md through the skill's markdown files, as an agent would.
func (s *subject) checkLinks(skill *kernel.Markdown) {
	folder := filepath.Dir(skill.Source.Path)
	seen := map[string]bool{skill.Source.Path: true}
	var follow func(source *diag.Source, body int)
	follow = func(source *diag.Source, body int) {
		found := markdownMentions(source, body)
		if found.stoppedAt != nil {
			s.findings.Add(ruleContentLinksUnchecked.At(*found.stoppedAt, "links are not checked from here on: the markdown has too many unclosed brackets, nested lists or definitions").
				WithHint("put such text in a fenced code block"))
		}
		s.checkNamedFiles(folder, source, found)
		for _, link := range found.links {
			relative, ok := relativeFile(link.Name)
			if !ok {
				continue
			}
			target := filepath.Join(filepath.Dir(source.Path), filepath.FromSlash(relative))
			s.linkTargets = append(s.linkTargets, kernel.Named{Name: target, Place: link.Place})
			switch {
			case !vfs.Within(s.Dir, target):
				s.findings.Add(ruleContentBrokenLink.At(link.Place, "the link to %s leaves the package", diag.Quote(link.Name)).
					WithHint("copy the file into the skill's folder, or link to it by its URL"))
			case !s.Files.Exists(target):
				s.findings.Add(s.suggestLink(ruleContentBrokenLink.At(link.Place, "the link to %s leads to no file", diag.Quote(link.Name)).
					WithHint("a link is relative to the file that holds it"), target))
			case filepath.Ext(target) == ".md" && vfs.Within(folder, target) && !seen[target]:
				seen[target] = true
				if linked := s.readInside(target); linked != nil {
					follow(linked, 0)
				}
			}
		}
	}
	follow(skill.Source, skill.Body)
}

// bundleFolders are those of the Agent Skills format. A path into one is the skill's own, even if the folder is missing.
var bundleFolders = []string{"references", "scripts", "assets"}

// filePath matches a word of a code span that is a plain path with a folder and an extension.
var filePath = lazyRegexp(`(?:^|\s)(?:\./|\$\{\w*SKILL_DIR\}/)?((?:[\pL\pN_][-\pL\pN_.]*/)+[-\pL\pN_.]+\.\pL\w*)(?:$|[\s#])`)

// checkNamedFiles looks for the skill's files that code spans name. Any other path may be in the user's project.
func (s *subject) checkNamedFiles(folder string, source *diag.Source, found mentions) {
	seen := map[string]bool{}
	for _, link := range found.links {
		file, _ := relativeFile(link.Name)
		seen[strings.TrimPrefix(file, "./")] = true
	}
	for _, span := range found.codeSpans {
		for _, match := range filePath().FindAllStringSubmatchIndex(span.Name, -1) {
			name := span.Name[match[2]:match[3]]
			top, _, _ := strings.Cut(name, "/")
			if seen[name] || !slices.Contains(bundleFolders, top) && (folder == s.Dir || !s.Files.IsFolder(filepath.Join(folder, top))) {
				continue
			}
			seen[name] = true
			if !slices.ContainsFunc([]string{folder, filepath.Dir(source.Path), s.Dir}, func(dir string) bool { return s.Files.Exists(filepath.Join(dir, name)) }) {
				s.findings.Add(ruleContentMissingFile.At(source.Span(span.Place.Start+match[2], span.Place.Start+match[3]), "the skill has no file %s", diag.Quote(name)).
					WithHint("add the file, unless the path is an example or lies in the user's project").
					Suggest(filepath.Base(name), s.nearestFile(filepath.Join(folder, name))...))
			}
		}
	}
}

// nearestFile returns the neighbour whose name is nearest to that of a missing file, or none.
func (s *subject) nearestFile(missing string) []string {
	return s.speller.Nearest(filepath.Base(missing), func(yield func(string) bool) {
		entries, _ := s.Files.ReadDir(filepath.Dir(missing)) // no folder, no suggestion
		slices.Values(entries)(func(entry fs.DirEntry) bool { return yield(entry.Name()) })
	})
}

// suggestLink offers the nearest file for a finding on a link's destination, in which a name is escaped.
func (s *subject) suggestLink(finding diag.Finding, missing string) diag.Finding {
	written, _, _ := strings.Cut(finding.Place.Text(), "#")
	written, _, _ = strings.Cut(written, "?")
	finding = finding.Suggest(path.Base(written), s.nearestFile(missing)...)
	for _, suggestion := range finding.Suggestions {
		for i, edit := range suggestion.Edits {
			suggestion.Edits[i].Text = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(edit.Text)
		}
	}
	return finding
}

// readInside gives a file's text, or nil if it is no text or a link takes it out of the package.
func (s *subject) readInside(path string) *diag.Source {
	if !s.Files.ReallyWithin(s.Dir, path) {
		return nil
	}
	return document.Read(s.Files, path, new(diag.List))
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

// LinkedFiles returns, by absolute path, the package's files and folders that a skill's links lead to.
func LinkedFiles(pkg *project.Package, skill *kernel.Markdown) []kernel.Named {
	s := &subject{Package: pkg}
	s.checkLinks(skill)
	return slices.DeleteFunc(s.linkTargets, func(target kernel.Named) bool {
		return !vfs.Within(pkg.Dir, target.Name) || !pkg.Files.Exists(target.Name)
	})
}

var (
	ruleContentBrokenLink = diag.Define(diag.Rule{
		ID: "content/broken-link", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A relative link in a skill leads to no file of the package",
		Explanation: "The agent follows such links to read on. SKILL.md is searched, and the skill's markdown files that it leads to; code is not.",
		Failing:     example.GreetSkill("Follow [the style guide](style.md)."),
		Passing:     example.GreetSkill("Follow [the style guide](style.md).").And(example.File("skills/greet/style.md", "Be warm.")),
	})
	ruleContentMissingFile = diag.Define(diag.Rule{
		ID: "content/missing-file", Basis: diag.Advice, Check: diag.Note,
		Summary:     "A skill names a file of its own that is not there",
		Explanation: "A path in a code span counts if it starts with references/, scripts/, assets/ or another folder of the skill. The agent will try to read or run it.",
		Failing:     example.GreetSkill("Read `references/style.md` first."),
		Passing:     example.GreetSkill("Read `references/style.md` first.").And(example.File("skills/greet/references/style.md", "Be warm.")),
	})
	ruleContentLinksUnchecked = diag.Define(diag.Rule{
		ID: "content/links-unchecked", Basis: diag.Advice, Check: diag.Note, NeverFolded: true,
		Summary: "A markdown file is too tangled to search for links",
		Explanation: "Each bracket or backtick that opens nothing counts the rest of its paragraph, and the search stops at 200 MB for a file. " +
			"That takes thousands of them in one paragraph. It also stops at a line that starts with 1,000 bytes of list markers, and after 10,000 link definitions.",
		Failing: example.GreetSkill(diag.FillerMark).Filled("[a](", 40_000),
		Passing: example.GreetSkill("Say hello."),
	})
)
