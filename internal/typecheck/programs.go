package typecheck

import (
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
	"neuralis/templates"
)

// A program is the code that one tsconfig.json governs. The sandbox's and the browser's have different globals.
type program struct {
	config      string
	entries     []string // checked whatever the settings include
	without     string   // the folder of another program, or ""
	isSandboxed bool
}

// extendedConfig is the path of the settings that the compiler is given. No such file is written.
func (p program) extendedConfig() string {
	return filepath.Join(filepath.Dir(p.config), "tsconfig.neuralis-check.json")
}

// programs lists what is to be checked. Code without settings gets those that `neuralis types` would write.
func (c *checker) programs() (programs []program) {
	root, app := program{config: c.Abs("tsconfig.json")}, program{config: c.Abs("app/tsconfig.json")}
	root.isSandboxed = c.Runtime.Type == kernel.WASM
	if c.AppModule != nil {
		app.entries = slices.DeleteFunc([]string{c.Abs("app/host.tsx"), c.Abs("app/host.ts")}, func(path string) bool { return !c.Files.Exists(path) })
	}
	hasRoot := c.Files.Present(root.config)
	if c.Files.Present(app.config) || c.AppModule != nil && (root.isSandboxed || !hasRoot) {
		c.defaultTo(app.config, "editor/tsconfig.app.json")
		programs, root.without = append(programs, app), c.Abs("app")
	} else {
		root.entries = app.entries
	}
	if root.isSandboxed {
		c.defaultTo(root.config, "editor/tsconfig.guest.json")
		handlers, _ := c.Handlers() // the lints report its findings
		for _, name := range slices.Concat(handlers.Tools, handlers.Routes, []string{handlers.Lifecycle}, bundle.TestFiles(c.Files, c.Dir)) {
			if name != "" {
				root.entries = append(root.entries, c.Abs(name))
			}
		}
	}
	if root.isSandboxed || hasRoot && (c.AppModule != nil || c.Files.IsFolder(c.Abs("src"))) {
		programs = append(programs, root)
	}
	return programs
}

func (c *checker) defaultTo(config, template string) {
	if !c.Files.Present(config) {
		c.generated[config] = strings.ReplaceAll(templates.Read(templates.FS, template), "__ROOT__", "../")
	}
}

// roots lists the files that a program starts from, given those that its settings include.
func (c *checker) roots(p program, included []string) []string {
	roots, types := slices.Clone(p.entries), c.Abs(project.TypesFolder)
	for _, path := range included {
		switch path = filepath.Clean(path); {
		case vfs.Within(types, path), p.without != "" && vfs.Within(p.without, path):
		// A wide pattern must not bring in a stranger's files, nor give away their names.
		case vfs.Within(c.Dir, path) || c.Files.CheckReference(path, vfs.AsData) == nil:
			roots = append(roots, path)
		}
	}
	if !p.isSandboxed {
		types = filepath.Join(types, "app")
	}
	for path := range c.generated {
		if filepath.Dir(path) == types {
			roots = append(roots, path)
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}
