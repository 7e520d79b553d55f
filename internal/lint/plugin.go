package lint

import (
	"path"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// PluginManifests are where coding assistants look for a plugin's manifest, the most specific first.
var PluginManifests = []string{
	".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", ".github/plugin/plugin.json", "plugin.json", "gemini-extension.json",
}

// A pluginPart is something that a coding assistant takes from a plugin, and the host does not.
type pluginPart struct {
	keys, paths   []string // in the plugin's manifest, and in its folder
	message, hint string
}

var (
	hooksPart = pluginPart{[]string{"hooks"}, []string{"hooks/hooks.json", "hooks.json"}, "the host runs none of these hooks",
		"put what a hook tells the agent in a file of rules/, and what it does in a tool or a workflow; what a hook forbids is not forbidden there"}
	serversPart = pluginPart{[]string{"mcpServers", "mcp-servers"}, []string{".mcp.json", "mcp.json"}, "the host connects none of these MCP servers, so the package does not get their tools",
		"have an admin connect the server, or port its tools: save its tools/list answer, and run `neuralis add tool --from FILE --all`"}
	pluginParts = []pluginPart{
		hooksPart, serversPart,
		{[]string{"lspServers"}, []string{".lsp.json"}, "the host starts no language server", "take out of the skills any step that needs one"},
		{[]string{"outputStyles"}, []string{"output-styles"}, "the host has no output styles", "put the style's text in a file of rules/, with a `name:` in its frontmatter"},
		{[]string{"monitors"}, []string{"monitors/monitors.json"}, "the host starts no monitor", "run the check on a schedule, with `neuralis add workflow NAME`"},
		{[]string{"userConfig", "settings"}, []string{"settings.json"}, "the host neither asks for a plugin's settings nor applies them", "write a fixed value into the skill, or make it a tool's argument"},
		{[]string{"apps"}, []string{".app.json"}, "the host connects none of a plugin's apps", "write a tool that calls the service"},
		{[]string{"channels"}, nil, "the host opens none of a plugin's channels", "take the messages in through a route, with `neuralis add route PATTERN`"},
		{[]string{"dependencies"}, nil, "the host installs none of the plugins that this one depends on", "adopt each of them, and ship them together"},
		{[]string{"excludeTools"}, nil, "the host does not withhold these tools", "have an admin limit the agent's tools"},
		{[]string{"themes"}, nil, "the host has no use for a plugin's themes", "leave them to the assistant that has"},
	}
)

// checkPlugins looks at the package's own folder, and at each plugin that it holds.
func (s *subject) checkPlugins() {
	isPlugin := map[string]bool{".": s.checkPlugin(".")}
	for _, group := range s.Groups {
		if group.Root != "." && group.Rule == "manifest" {
			isPlugin[group.Root] = s.checkPlugin(group.Root)
		}
	}
	searched := map[string]bool{}
	for _, file := range slices.Concat(s.Skills, s.Agents) {
		for _, part := range []pluginPart{hooksPart, serversPart} {
			if key := document.First(file.Frontmatter, part.keys...); isFilled(key) {
				s.reportPart(key.KeyPlace, part)
			}
		}
		searched[file.Path] = true
		s.checkPluginVariables(file.Source)
	}
	for _, skill := range s.Skills {
		for _, name := range skill.Files {
			file := path.Join(path.Dir(skill.Path), name)
			if isPlugin[skill.Group] && !searched[file] && (path.Ext(name) == ".md" || strings.HasPrefix(name, "scripts/")) {
				searched[file] = true
				s.checkPluginVariables(s.readInside(s.Abs(file)))
			}
		}
	}
}

// checkPlugin reports the unused parts in a folder, and whether it has a plugin's manifest.
func (s *subject) checkPlugin(root string) bool {
	var manifests []*document.Value
	for _, name := range PluginManifests {
		if manifest := s.peekJSON(path.Join(root, name)); manifest.Is(document.Object) {
			manifests = append(manifests, manifest)
		}
	}
	for _, part := range pluginParts {
		var found []string
		for _, name := range part.paths {
			if place, ok := s.findPart(path.Join(root, name), part, len(manifests) > 0); ok {
				s.reportPart(place, part)
				found = append(found, name)
			}
		}
		for _, manifest := range manifests {
			for _, key := range slices.Concat(manifest.Members(), manifest.Get("experimental").Members()) {
				if slices.Contains(part.keys, key.Key) && isFilled(key) && !slices.Contains(found, path.Clean(key.Str())) {
					s.reportPart(key.KeyPlace, part)
				}
			}
		}
	}
	if len(manifests) > 0 {
		s.checkPluginContent(root, manifests)
	}
	return len(manifests) > 0
}

// findPart returns the place of a part's file or folder, unless that is missing or empty, or may serve another purpose.
func (s *subject) findPart(name string, part pluginPart, inPlugin bool) (diag.Place, bool) {
	if !s.Files.ReallyWithin(s.Dir, s.Abs(name)) {
		return diag.Place{}, false
	}
	file := s.peekJSON(name)
	if !file.Is(document.Object) {
		return diag.InFile(s.Abs(name)), inPlugin
	}
	entries, place := file, file.Opening()
	if wrapped := document.First(file, part.keys...); wrapped != nil {
		entries, place = wrapped, wrapped.KeyPlace
	}
	switch {
	case inPlugin || strings.Contains(file.Place.Source.Text, "PLUGIN_ROOT}"):
		return place, isFilled(entries)
	case path.Base(name) == ".mcp.json":
		// Outside a plugin it sets up the author's own assistant, unless the content calls the server's tools.
		return place, slices.ContainsFunc(entries.Keys(), s.callsServer)
	default:
		return place, strings.HasSuffix(name, "hooks/hooks.json") && entries != file && isFilled(entries)
	}
}

func (s *subject) callsServer(name string) bool {
	return slices.ContainsFunc(slices.Concat(s.Skills, s.Agents), func(file *kernel.Markdown) bool {
		return file.Source != nil && strings.Contains(file.Source.Text, "mcp__"+name+"__")
	})
}

// checkPluginContent finds commands, programs and context that the assistant loads from places where the host does not look.
func (s *subject) checkPluginContent(root string, manifests []*document.Value) {
	loaded := map[string]bool{}
	for _, file := range slices.Concat(s.Skills, s.Instructions, s.Rules, s.Agents, s.Docs) {
		loaded[s.Abs(file.Path)] = true
		for _, name := range file.Files {
			loaded[s.Abs(path.Join(path.Dir(file.Path), name))] = true
		}
	}
	if commands := s.Abs(path.Join(root, "commands")); s.Files.ReallyWithin(s.Dir, commands) {
		for file := range s.Files.Walk(commands) {
			isCommand := strings.HasSuffix(file, ".toml") || strings.HasSuffix(file, ".md") && !strings.HasSuffix(file, "README.md")
			if isCommand && !loaded[file] && !s.reported(diag.InFile(file)) {
				s.reportPart(diag.InFile(file), pluginPart{message: "the host does not load this command: it takes only markdown files directly in commands/",
					hint: "make it commands/NAME.md, or skills/NAME/SKILL.md"})
			}
		}
	}
	if bin := s.Abs(path.Join(root, "bin")); s.Files.IsFolder(bin) && s.NPM.Get("bin") == nil && s.Files.Exists(s.Abs(path.Join(root, PluginManifests[0]))) {
		s.reportPart(diag.InFile(bin), pluginPart{message: "the host does not put a plugin's bin/ on the PATH",
			hint: "move each program to the scripts/ of the skill that runs it, or move the work into a tool"})
	}
	for _, manifest := range manifests {
		names := manifest.Get("contextFileName")
		for _, name := range append([]*document.Value{names}, names.Items()...) {
			if name.Str() != "" && !loaded[s.Abs(path.Join(root, name.Text))] {
				s.reportPart(name.Place, pluginPart{message: "the host does not load " + name.Describe() + " as context",
					hint: "put it in instructions/, with a `name:` in its frontmatter"})
			}
		}
	}
}

func (s *subject) reportPart(place diag.Place, part pluginPart) {
	s.findings.Add(rulePluginUnusedPart.At(aloneOnItsLine(place), "%s", part.message).WithHint("%s", part.hint))
}

// aloneOnItsLine keeps a place's line and column, and blanks the text around it. A finding prints
// its line, and on one line a server's or a hook's settings would bring their keys into a log.
func aloneOnItsLine(place diag.Place) diag.Place {
	text := place.Text()
	if text == "" {
		return place
	}
	at, _ := place.Range()
	padding := strings.Repeat("\n", at.Line-1) + strings.Repeat(" ", at.Column-1)
	return diag.NewSource(place.Path(), padding+text).Span(len(padding), len(padding)+len(text))
}

// peekJSON reads another program's file, whose faults are not the package's. It returns nil if there is none.
func (s *subject) peekJSON(name string) *document.Value {
	source := s.readInside(s.Abs(name))
	if source == nil {
		return nil
	}
	return document.ParseJSONUpTo(source, document.MaxValues, new(diag.List))
}

func isFilled(value *document.Value) bool {
	return value != nil && (len(value.Children) > 0 || value.Str() != "")
}

// pluginVariable leaves out ${NAME:-fallback}, which is written for a host that has no such variable.
var pluginVariable = lazyRegexp(`\$\{((?:CLAUDE|CURSOR|CODEX)_PLUGIN_(?:ROOT|DATA)|CLAUDE_(?:SKILL_DIR|PROJECT_DIR|SESSION_ID)|extensionPath|user_config\.\w+)\}|\$(CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|SKILL_DIR))\b`)

// checkPluginVariables reports each variable once in a file.
func (s *subject) checkPluginVariables(source *diag.Source) {
	if source == nil {
		return
	}
	seen := map[string]bool{}
	for _, at := range pluginVariable().FindAllStringIndex(source.Text, -1) {
		place := source.Span(at[0], at[1])
		name := strings.Trim(place.Text(), "${}")
		if seen[name] {
			continue
		}
		seen[name] = true
		hint := "write the value out, or have the agent ask for it"
		switch {
		case name == "CLAUDE_SKILL_DIR":
			hint = "write ${SKILL_DIR}"
		case strings.HasSuffix(name, "_ROOT") || name == "extensionPath":
			hint = "keep the file in the folder of a skill, skills/NAME/, and name it from there with ${SKILL_DIR}"
		case strings.HasSuffix(name, "_DATA"):
			hint = "keep the data through a tool, in ctx.data"
		}
		s.findings.Add(rulePluginVariable.At(place, "the host does not fill in %s", diag.Printable(place.Text())).WithHint("%s", hint))
	}
}

// IsLeftBehind reports whether a finding is about something that coding assistants use, and the host does not.
func IsLeftBehind(finding diag.Finding) bool {
	return slices.Contains([]*diag.Rule{rulePluginUnusedPart, rulePluginVariable, ruleContentNotAdmitted, ruleContentScriptsNotRun, kernel.RuleContentOverlooked}, finding.Rule)
}

var (
	rulePluginUnusedPart = diag.Define(diag.Rule{
		ID: "plugin/unused-part", Basis: diag.Inference, Check: diag.Warning,
		Summary: "The host does not use a part of a coding assistant's plugin",
		Explanation: "Of a plugin, the host takes the skills, commands, agents, rules and instructions. It indexes hooks.json and .mcp.json, and runs neither. " +
			"If the folder is to serve the assistant too, keep the part and override this rule.",
		Failing: example.GreetSkill("Say hello.").And(example.File("hooks/hooks.json", `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo Be brief."}]}]}}`)),
		Passing: example.GreetSkill("Say hello.").And(example.File("rules/tone.md", "---\nname: tone\n---\nBe brief.")),
	})
	rulePluginVariable = diag.Define(diag.Rule{
		ID: "plugin/variable", Basis: diag.Inference, Check: diag.Warning,
		Summary:     "A skill or an agent uses a variable that only a coding assistant fills in",
		Explanation: "The host fills in ${SKILL_DIR} and ${SKILL_URI}. A path that starts with ${CLAUDE_PLUGIN_ROOT} leads nowhere. Each variable is reported once in a file.",
		Failing:     example.GreetSkill("Read ${CLAUDE_PLUGIN_ROOT}/skills/greet/style.md.").And(example.File("skills/greet/style.md", "Be warm.")),
		Passing:     example.GreetSkill("Read ${SKILL_DIR}/style.md.").And(example.File("skills/greet/style.md", "Be warm.")),
	})
)
