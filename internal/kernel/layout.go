package kernel

import (
	"path"
	"slices"
	"strings"
)

const skillFile = "SKILL.md"

var (
	// markerFolders are the dot-folders of coding assistants. No other dot-folder holds contributions.
	markerFolders = []string{".claude", ".agents", ".cursor", ".codex", ".gemini", ".windsurf", ".github", ".opencode", ".kilo", ".roo"}
	// pluginFolders hold the plugin.json of the folder above them.
	pluginFolders = []string{".claude-plugin", ".cursor-plugin", ".codex-plugin"}
	identityFiles = []string{"AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"}
	ruleFiles     = []string{".cursorrules", ".windsurfrules"}
	// contentFolders decide what the files below them are. Of two on one path, the outer does.
	contentFolders = []string{"skills", "commands", "instructions", "rules", "agents", "docs", "workflows"}
	// codeFolders, beside a manifest, hold no contributions.
	codeFolders = []string{"tools", "src", "dist", "app"}
)

func isLayoutDotName(name string) bool {
	return slices.Contains(markerFolders, name) || slices.Contains(pluginFolders, name) || slices.Contains(ruleFiles, name)
}

// A hit is what the trigger table says of a path.
type hit struct {
	entry
	category Category // "" if the path triggers nothing
	named    bool     // the file's name is its identity, so it is admitted without frontmatter
	command  bool
	// folder is the content folder that the file lies in, such as "rules", and base is the folder that holds that one.
	folder, base string
}

// categorise is the trigger table. It reads a path from the nearest manifest or marker folder above the file,
// so that a plugin may itself be named "docs".
func categorise(file entry, anchors map[string]Group) hit {
	h := hit{entry: file}
	dir, name := path.Split(file.path)
	root, _ := nearest(anchors, path.Dir(file.path))
	if marker := markerFolderOf(dir); strings.HasPrefix(marker, root+"/") || root == "." && marker != "" {
		root = marker
	}
	folders := strings.Split(strings.TrimSuffix(strings.TrimPrefix(dir, root+"/"), "/"), "/")
	below := folders
	if i := slices.IndexFunc(folders, func(folder string) bool { return slices.Contains(contentFolders, folder) }); i >= 0 {
		h.folder, h.base, below = folders[i], path.Join(root, path.Join(folders[:i]...)), folders[i+1:]
	}
	extension := path.Ext(name)
	switch {
	case h.folder == "workflows":
	case name == skillFile:
		h.category, h.named = Skill, true
	case slices.Contains(identityFiles, name) || name == "copilot-instructions.md" && path.Base(dir) == ".github":
		h.category, h.named = Instruction, true
	case slices.Contains(ruleFiles, name):
		h.category, h.named = Rule, true
	case h.folder == "rules" && (extension == ".md" || extension == ".mdc"):
		h.category, h.named = Rule, extension == ".mdc" && path.Base(h.base) == ".cursor"
	case extension != ".md":
	case h.folder == "commands" && len(below) == 0:
		h.category, h.named, h.command = Skill, true, true
	case h.folder == "instructions":
		h.category = Instruction
	case h.folder == "agents" || strings.HasSuffix(name, ".agent.md"):
		h.category = Agent
	case h.folder == "docs" && !isReadme(name) && !slices.Contains(below, "templates") && !strings.HasSuffix(name, ".template.md"):
		h.category = Doc
	}
	return h
}

// mayLeadToContent reports whether a link would hold contributions, if it led to a folder of the package.
func (h hit) mayLeadToContent() bool {
	name := path.Base(h.path)
	return h.link && (h.folder != "" || slices.Contains(contentFolders, name) || slices.Contains(markerFolders, name))
}

func isReadme(name string) bool {
	return strings.HasPrefix(strings.ToUpper(name), "README.")
}

// nearest gives the closest folder at or above dir for which the set has a value.
func nearest[Value any](set map[string]Value, dir string) (string, bool) {
	for {
		if _, ok := set[dir]; ok || dir == "." {
			return dir, ok
		}
		dir = path.Dir(dir)
	}
}
