package mcp

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/kernel"
)

// freeArgument is the argument that fills $ARGUMENTS.
const freeArgument = "arguments"

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{SKILL_DIR\}|\$ARGUMENTS\[\d+\]|\$\w+`) })
	// Quotes keep the words between them together.
	argumentWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`) })
)

// A Prompt is a skill or a command as MCP lists it.
type Prompt struct {
	*sdk.Prompt
	Path string `json:"path"`
	Text string `json:"text"` // what follows the frontmatter
	Size int    `json:"size"` // of the text, which the model gets only when it is used

	dir   string
	files []string // the URIs of the skill's other files
}

func describePrompt(pkg *kernel.Package, skill *kernel.Markdown, resources []Resource) Prompt {
	text := strings.TrimSpace(strings.ReplaceAll(skill.Source.Text[skill.Body:], "\r\n", "\n"))
	prompt := Prompt{
		Prompt: &sdk.Prompt{Name: skill.ID, Title: skill.Frontmatter.Get("title").Str(), Description: skill.Description},
		Path:   skill.Path, Text: text, Size: len(text), dir: pkg.Abs(path.Dir(skill.Path)),
	}
	named := skill.Frontmatter.Get("arguments")
	for _, name := range append(named.Strings(), strings.Fields(named.Str())...) {
		prompt.Arguments = append(prompt.Arguments, &sdk.PromptArgument{Name: name})
	}
	// Brackets make a list of the usual hint, "[file]".
	hint := skill.Frontmatter.Get("argument-hint")
	if strings.Contains(text, "$ARGUMENTS") || hint != nil && named == nil {
		prompt.Arguments = append(prompt.Arguments, &sdk.PromptArgument{Name: freeArgument, Description: cmp.Or(hint.Str(), strings.Join(hint.Strings(), ", "))})
	}
	for _, name := range bundleOf(skill) {
		if i, found := slices.BinarySearchFunc(resources, name, func(r Resource, name string) int { return strings.Compare(r.Name, name) }); found && name != skill.Path {
			prompt.files = append(prompt.files, resources[i].URI)
		}
	}
	return prompt
}

// render fills the placeholders in one pass, so that an argument's own text is left alone.
func (p Prompt) render(arguments map[string]string) *sdk.GetPromptResult {
	values := map[string]string{"${SKILL_DIR}": p.dir, "$ARGUMENTS": arguments[freeArgument]}
	for _, argument := range p.Arguments {
		values["$"+argument.Name] = arguments[argument.Name]
	}
	for i, word := range argumentWord().FindAllStringSubmatch(arguments[freeArgument], -1) {
		values["$ARGUMENTS["+strconv.Itoa(i)+"]"] = cmp.Or(word[1:]...)
	}
	texts := []string{placeholder().ReplaceAllStringFunc(p.Text, func(name string) string {
		if value, known := values[name]; known || strings.HasPrefix(name, "$ARGUMENTS[") {
			return value
		}
		return name
	})}
	if given := arguments[freeArgument]; given != "" && !strings.Contains(p.Text, "$ARGUMENTS") {
		texts = append(texts, given)
	}
	if len(p.files) > 0 {
		texts = append(texts, "The skill's files can be read as resources:\n"+strings.Join(p.files, "\n"))
	}
	result := &sdk.GetPromptResult{Description: p.Description}
	for _, text := range texts {
		result.Messages = append(result.Messages, &sdk.PromptMessage{Role: "user", Content: &sdk.TextContent{Text: text}})
	}
	return result
}
