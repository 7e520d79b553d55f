package lsp

import (
	"context"
	_ "embed"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"neuralis/internal/capability"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/scaffold"
	"neuralis/internal/vfs"
)

// The kinds of file. Those that have a JSON Schema bear its name, as do a workspace's files.
const (
	manifestFile    = "manifest"
	toolFile        = "tool"
	workflowFile    = "workflow"
	testingFile     = "testing"
	markdownFile    = "frontmatter"
	overridesFile   = "overrides"
	routeFile       = "route"
	toolHandlerFile = "handler"
	testCodeFile    = "test code"
)

//go:embed frontmatter.json
var frontmatterSchema []byte

//go:embed overrides.json
var overridesSchema []byte

// schemas are those that `neuralis schema` prints, which tests hold to the rules, and two for files that it has none for.
var schemas = sync.OnceValue(func() map[string]*document.Value {
	parsed := map[string]*document.Value{markdownFile: document.ParseValue("", frontmatterSchema), overridesFile: document.ParseValue("", overridesSchema)}
	for name, text := range scaffold.Schemas() {
		parsed[name] = document.ParseValue("", text)
	}
	for name, text := range capability.Schemas() {
		parsed[name] = document.ParseValue("", text)
	}
	return parsed
})

// A site is the position of a request, with what is known around it.
type site struct {
	*openFile
	at     int
	kind   string  // "" for a file that is none of ours
	cursor *cursor // nil where no key or value can stand

	pkg       *lint.Checked
	together  []*lint.Checked // pkg, and those that are checked with it
	workspace *capability.Workspace
}

// site gives nil if the file is not open.
func (s *server) site(ctx context.Context, params protocol.TextDocumentPositionParams) (*site, error) {
	file, err := s.openFile(ctx, params.TextDocument.URI)
	if file == nil {
		return nil, err
	}
	here := &site{openFile: file, at: file.offset(params.Position)}
	if filepath.Base(file.path) == project.OverridesFile { // it may lie above every package
		here.kind, here.cursor = overridesFile, cursorInJSON(file.source, here.at)
		return here, nil
	}
	owner, own, run := file.verdict.checker.owner(file.path)
	if own == nil {
		return here, nil
	}
	here.pkg, here.workspace = own.pkg, own.workspace
	for _, member := range run {
		if other := file.verdict.checker.checked[member]; other != nil && other.pkg != nil {
			here.together = append(here.together, other.pkg)
		}
	}
	relative, ok := vfs.Relative(owner.dir, file.path)
	if !ok {
		relative, _ = vfs.Relative(own.realDir, vfs.RealPath(file.path))
	}
	if here.pkg != nil {
		here.kind = kindInPackage(filepath.ToSlash(relative))
	} else if name := capability.SchemaName(relative); here.workspace != nil && path.Ext(relative) == ".json" && schemas()[name] != nil {
		here.kind = name
	}
	switch here.kind {
	case "", toolHandlerFile:
	case markdownFile:
		here.cursor = cursorInFrontmatter(file.source, here.at)
	case routeFile:
		here.cursor = cursorInRoute(file.source, here.at)
	case testCodeFile:
		here.cursor = cursorInTestCode(file.source, here.at)
	default:
		here.cursor = cursorInJSON(file.source, here.at)
	}
	return here, nil
}

func kindInPackage(file string) string {
	switch dir, extension := path.Dir(file), path.Ext(file); {
	case file == kernel.NPMManifest || file == kernel.FlatManifest:
		return manifestFile
	case file == scenario.FileName:
		return testingFile
	case dir == "tools" && extension == ".json":
		return toolFile
	case dir == "workflows" && extension == ".json":
		return workflowFile
	case strings.HasSuffix(file, ".test.ts"):
		return testCodeFile
	case dir == routes.ToolFolder && routes.IsHandlerName(path.Base(file)):
		return toolHandlerFile
	case dir == routes.RouteFolder && routes.IsHandlerName(path.Base(file)):
		return routeFile
	case extension == ".md" || extension == ".mdc":
		return markdownFile
	default:
		return ""
	}
}

func (s *site) isJSON() bool {
	return path.Ext(s.path) == ".json"
}

func (s *site) isFlatManifest() bool {
	return s.kind == manifestFile && filepath.Base(s.path) == kernel.FlatManifest
}

// stem is the file's name without its extension: in a tool's schema or handler, the tool's name.
func (s *site) stem() string {
	return routes.Name(filepath.ToSlash(s.path))
}

// guideTo gives the guide to the end of a trail. Within a test's "input", that is the tool's own schema.
func (s *site) guideTo(trail []*document.Value) guide {
	if s.kind == testingFile {
		if i := slices.IndexFunc(trail, func(value *document.Value) bool { return value.Key == "input" }); i > 0 {
			if tool := s.pkg.Tool(trail[i-1].Get("tool").Str()); tool != nil && tool.InputSchema != nil {
				return guideTo(tool.InputSchema, tool.InputSchema, trail[i:])
			}
		}
	}
	root := schemas()[s.kind]
	if s.isFlatManifest() {
		return guideTo(root, root.Get("definitions", "definition"), trail)
	}
	return guideTo(root, root, trail)
}

// plain keeps text from being read as markdown.
func plain(text string) string {
	var out strings.Builder
	for _, character := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\\`*_[]<>&#|~$", character) {
			out.WriteByte('\\')
		}
		out.WriteRune(character)
	}
	return out.String()
}
