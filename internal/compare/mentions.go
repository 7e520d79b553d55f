package compare

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// removals hold the noun for each thing that the release has lost: by its name, and then by its tool, which is "" for all but arguments.
type removals map[string]map[string]string

func (r removals) add(noun, name, tool string) {
	if r[name] == nil {
		r[name] = map[string]string{}
	}
	r[name][tool] = noun
}

// A passage is text for a model to read: a markdown file, or a string of a workflow.
type passage struct {
	text  string
	place func(start, end int) diag.Place
}

var (
	// A word may hold the punctuation of an id or a path, and does not end in a sentence's. Markdown may escape an underscore.
	wordPattern = lazyPattern(`[\pL\pN_/](?:(?:[\pL\pM\pN_./:*-]|\\_)*[\pL\pM\pN_*])?`)
	asciiWord   = lazyPattern(`[\w/](?:[\w./:*\\-]*[\w*])?`)
	// These scripts put no space between a name and the words around it.
	unspaced  = lazyPattern(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]`)
	plainWord = lazyPattern(`^\pL[\p{Ll}\p{Lo}\pM]*$`)
	// What stands around a plain word when it is meant as a name.
	beforeName = lazyPattern("(?i)(?:[`\"'“‘«„「『]|\\b(?:calls?|use|run|invoke|pass|tool|argument|parameter|widget|feature|route) )$")
	afterName  = lazyPattern(`^(?:[(=]| (?:tool|argument|parameter|widget|feature|route)\b)`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A word is a possible name in a passage. Its text lacks markdown's marks, and its offsets are in bytes.
type word struct {
	text       string
	start, end int
}

// words returns the passage's words. Where a script has no spaces, the ASCII within a word counts as words too.
func (p passage) words() (found []word) {
	add := func(start, end int) {
		text := strings.ReplaceAll(p.text[start:end], `\_`, "_")
		found = append(found, word{text, start, end})
		if bare := strings.TrimRight(text, "*"); bare != text {
			found = append(found, word{bare, start, end})
		} else if strings.HasPrefix(text, "_") && strings.HasSuffix(text, "_") {
			found = append(found, word{strings.Trim(text, "_"), start, end})
		}
	}
	for _, span := range wordPattern().FindAllStringIndex(p.text, -1) {
		add(span[0], span[1])
		if text := p.text[span[0]:span[1]]; unspaced().MatchString(text) {
			for _, part := range asciiWord().FindAllStringIndex(text, -1) {
				add(span[0]+part[0], span[0]+part[1])
			}
		}
	}
	return found
}

// findMentions reports each file for a model that still names what was removed. Docs may tell of the past.
func (c *comparison) findMentions() {
	if len(c.removed) == 0 {
		return
	}
	tools := indexBy(c.pkg.Tools, toolName)
	for _, file := range slices.Concat(c.pkg.Skills, c.pkg.Instructions, c.pkg.Rules, c.pkg.Agents) {
		sources := []*diag.Source{file.Source}
		for _, name := range file.Files {
			if name = bundled(file, name); name != file.Path && strings.EqualFold(path.Ext(name), ".md") {
				sources = append(sources, document.Read(c.pkg.Files, c.pkg.Abs(name), new(diag.List)))
			}
		}
		var passages []passage
		for _, source := range sources {
			if source != nil {
				passages = append(passages, passage{source.Text, source.Span})
			}
		}
		c.findIn("the "+string(file.Category)+" "+diag.Quote(file.ID), passages, tools)
	}
	for _, workflow := range c.pkg.Workflows {
		var passages []passage
		for value := range document.AllStrings(workflow.Document) {
			passages = append(passages, passage{value.Text, func(start, end int) diag.Place { return document.Within(value.Place, start, end) }})
		}
		c.findIn("the workflow "+diag.Quote(workflow.ID), passages, tools)
	}
}

// bundled returns the path within the package of one of a skill's files.
func bundled(skill *kernel.Markdown, name string) string {
	return path.Join(path.Dir(skill.Path), name)
}

// findIn reports the first mention of each removed name in each passage.
func (c *comparison) findIn(subject string, passages []passage, tools map[string]*kernel.Tool) {
	named, arguments := toolsNamedIn(passages, tools)
	for _, p := range passages {
		reported := map[string]bool{}
		for _, word := range p.words() {
			name := c.removedName(word.text)
			if name == "" || reported[name] || plainWord().MatchString(word.text) && !p.marksAsName(word.start, word.end) {
				continue
			}
			what := ""
			if noun := c.removed[name][""]; noun != "" && tools[name] == nil {
				what = "the " + noun + " " + diag.Quote(name)
			} else if i := slices.IndexFunc(named, func(tool string) bool { return c.removed[name][tool] != "" }); i >= 0 && !arguments[name] {
				what = "the argument " + diag.Quote(name) + " of " + diag.Quote(named[i])
			}
			if reported[name] = true; what != "" {
				c.findings.Add(ruleStillNamed.At(p.place(word.start, word.end), "%s still names %s, which is gone", subject, what).
					WithHint("name what has taken its place, or remove the passage"))
			}
		}
	}
}

// toolsNamedIn returns the tools that the passages name, and the arguments that those still have.
func toolsNamedIn(passages []passage, tools map[string]*kernel.Tool) (named []string, arguments map[string]bool) {
	seen, arguments := map[string]bool{}, map[string]bool{}
	for _, p := range passages {
		for _, word := range p.words() {
			if tool := tools[word.text]; tool != nil && !seen[tool.Name] {
				seen[tool.Name], named = true, append(named, tool.Name)
				for _, name := range tool.InputSchema.Get("properties").Keys() {
					arguments[name] = true
				}
			}
		}
	}
	return named, arguments
}

// removedName returns the removed name that a word stands for, or "". A route may end a URL.
func (c *comparison) removedName(word string) string {
	if c.removed[word] != nil {
		return word
	}
	const deepestURL = 16
	segments := strings.SplitN(word, "/", deepestURL)
	for i := 1; i < len(segments) && (i == 1 && segments[0] == "" || slices.Contains(segments, "api")); i++ {
		if rest := strings.Join(segments[i:], "/"); c.removed[rest][""] == "route" {
			return rest
		}
	}
	return ""
}

// marksAsName reports whether a word such as "search" is set off as a name, and is not just prose.
func (p passage) marksAsName(start, end int) bool {
	const reach = 16
	return beforeName().MatchString(p.text[max(start-reach, 0):start]) || afterName().MatchString(p.text[end:min(end+reach, len(p.text))])
}

var ruleStillNamed = diag.Define(diag.Rule{
	ID: "breaking/still-named", Basis: diag.Advice, Check: diag.Warning, Command: againstOld,
	Summary: "A skill or a workflow names something that the release has removed",
	Explanation: "A model that follows it makes a call that fails, whatever the version says. Instructions, rules and agents are read too. " +
		"An argument counts where its tool is named. A plain word counts only where it is set off as a name, as in code, in quotes or after \"call\".",
	Failing: twoReleases(textTool, nextMajor.And(example.GreetSkill("Call `echo` with a greeting."))),
	Passing: twoReleases(textTool, nextMajor.And(example.GreetSkill("Say hello, and wait for an echo."))),
})
