// Package kernel reads a package as the host's loader does, and gives the host's verdict on it. It runs none of its code.
package kernel

import (
	"path/filepath"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/hostkit"
	"neuralis/internal/vfs"
)

// A Package is a folder as the host sees it. What has errors is listed too, as far as it could be read.
// Paths within a package are relative to Dir, with forward slashes.
type Package struct {
	Dir               string     // absolute
	Files             *vfs.Files // what it was read from; every later stage reads from it too
	ID, Name, Version string
	Trust             Trust
	ManifestTrust     Trust // what Trust is when no tier is asked for
	TrustFromManifest bool  // no tier was asked for, and the manifest declares one

	// Findings have the severities of `validate`. Those that are Off show under `check`.
	Findings diag.List

	// NPM is package.json. Definition is its "neuralis" object, or else neuralis.package.json. Either may be nil.
	NPM, Definition *document.Value

	Runtime     Runtime
	Tools       []*Tool // by file name
	Workflows   []*Workflow
	Surfaces    []*Surface
	AppModule   *AppModule // as declared, at any tier; nil if there is none
	Credentials []string   // the ids of the secrets that it asks an owner to set

	// The markdown contributions, by path, and the files that lie where one would but are not admitted.
	Skills, Instructions, Rules, Agents, Docs []*Markdown
	Dropped                                   []*Markdown
	// Groups are the source packages that the contributions fall into, by root. Unmapped contributions are in none.
	Groups   []Group
	Unmapped []*Markdown

	AccessFeature string       // a caller without it sees none of the package; may be ""
	Provided      []Feature    // requires.providesFeatures
	FeatureUses   []FeatureUse // all but those of routes, which are in the routes' source
	IconUses      []Named

	HostIcons IconList        // what the icons were judged by; nil if the host's list is unknown
	Kit       *hostkit.Kit    // the host's installed npm package, or nil
	HostUI    hostkit.UIFacts // from the host's npm package; zero without it

	code code
}

// FeaturesFor returns all that a caller must hold to see a part that requires its own features: those and the accessFeature.
func (p *Package) FeaturesFor(own []string) []string {
	if p.AccessFeature == "" || slices.Contains(own, p.AccessFeature) {
		return slices.Clone(own)
	}
	return append([]string{p.AccessFeature}, own...)
}

// A Named is a name with the place where it is written.
type Named struct {
	Name  string
	Place diag.Place
}

// The runtime types.
const (
	WASM = "wasm"
	Node = "node"
	MCP  = "mcp"
)

// A Runtime says how the package's code runs.
type Runtime struct {
	Type   string // WASM, Node, MCP, or "" for a package without code
	Module string // the WASM module's path
}

// A Feature is one that the package provides.
type Feature struct {
	ID    string
	Place diag.Place // of the id
}

// A FeatureUse is a reference to a feature.
type FeatureUse struct {
	ID    string
	Place diag.Place
	By    string // the kind of thing that names it, worded for a message: "tool", "role grant"
}

// An AppModule is app.module: a first-party package's browser module.
type AppModule struct {
	Entry, CSS string // CSS may be ""
	Provides   []string
	Value      *document.Value
}

// The kinds of surface.
const (
	Widget = "widget"
	Card   = "card"
	Dock   = "dock"
)

// A Surface is an entry of app.surfaces.
type Surface struct {
	Kind, ID, Type string
	Value          *document.Value

	// View is a widget's "component" or a card's "render". The fields below come from it.
	View                  *document.Value
	Renderer, URL, Import string
	// Entry is the path of an iframe's page, and Root the folder that is served for it.
	// Both are "" unless the URL is relative and lies where it must.
	Entry, Root string
	Bundle      bool // assetMode "bundle" is in force; otherwise only Entry is served
}

// A Workflow is a template, workflows/ID.json.
type Workflow struct {
	ID, Path string
	Document *document.Value // nil if the file is not JSON
}

// A Markdown is a skill, an instruction, a rule, an agent or a doc. Its JSON is part of an Inspection.
type Markdown struct {
	Category    Category `json:"-"`
	ID          string   `json:"id"`
	Path        string   `json:"path"`
	Description string   `json:"description"`
	Group       string   `json:"group"` // the Root of its Group
	Features    []string `json:"requiredFeatures,omitempty"`
	Command     bool     `json:"command,omitempty"` // a skill in the legacy form, commands/NAME.md

	Source      *diag.Source    `json:"-"`
	Frontmatter *document.Value `json:"-"` // nil if there is none
	Body        int             `json:"-"` // the offset of the text after the frontmatter

	// Files is a skill's bundle, relative to its folder, in the host's order. FilesLeftOut counts those past the cap.
	Files        []string `json:"files,omitempty"`
	FilesLeftOut int      `json:"filesLeftOut,omitempty"`
}

// A Category is a kind of markdown contribution.
type Category string

// The categories.
const (
	Skill       Category = "skill"
	Instruction Category = "instruction"
	Rule        Category = "rule"
	Agent       Category = "agent"
	Doc         Category = "docs"
)

// Abs gives the file name of a path within the package.
func (p *Package) Abs(path string) string {
	return filepath.Join(p.Dir, filepath.FromSlash(path))
}

// has reports whether a path within the package is present, even as a broken link.
func (p *Package) has(path string) bool {
	return p.Files.Present(p.Abs(path))
}

// Tool finds a tool by name, or gives nil.
func (p *Package) Tool(name string) *Tool {
	for _, tool := range p.Tools {
		if tool.Name == name {
			return tool
		}
	}
	return nil
}

// ToolNames lists the name of each tool.
func (p *Package) ToolNames() []string {
	return mapped(p.Tools, func(tool *Tool) string { return tool.Name })
}
