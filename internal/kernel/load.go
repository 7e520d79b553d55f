package kernel

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/document"
)

// Load reads the package in dir and judges it at a tier. Whatever is wrong with the package
// is in its Findings; an error means that dir is not a folder that can be read.
func Load(dir string, trust Trust) (*Package, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.ReadDir(absolute); err != nil {
		return nil, fmt.Errorf("cannot read the folder %s: %w", dir, err)
	}
	p := &Package{Dir: absolute}
	if exists(p.Abs(npmManifest)) {
		p.NPM = document.ReadJSON(p.Abs(npmManifest), &p.Findings)
	}
	if p.Definition = p.NPM.Get("neuralis"); p.Definition == nil && exists(p.Abs(flatManifest)) {
		p.Definition = document.ReadJSON(p.Abs(flatManifest), &p.Findings)
	}
	d := p.Definition
	p.ID = cmp.Or(d.Get("id").Str(), p.NPM.Get("name").Str(), filepath.Base(absolute))
	p.Name = cmp.Or(d.Get("name").Str(), p.NPM.Get("name").Str(), p.ID)
	p.Version = cmp.Or(d.Get("version").Str(), p.NPM.Get("version").Str())
	declared, _ := ParseTrust(d.Get("access", "trust").Str())
	p.Trust, p.TrustFromManifest = cmp.Or(trust, declared, Untrusted), trust == Declared && declared != Declared
	p.Runtime = Runtime{d.Get("runtime", "type").Str(), cmp.Or(d.Get("runtime", "entry", "module").Str(), "dist/package.wasm")}
	if module := d.Get("app", "module"); module != nil {
		p.AppModule = &AppModule{module.Get("entry").Str(), module.Get("css").Str(), module.Get("provides").Strings(), module}
	}
	entries, _ := os.ReadDir(p.Abs("tools"))
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			tool := &Tool{Name: name, Path: "tools/" + entry.Name()}
			tool.Document = document.ReadJSON(p.Abs(tool.Path), &p.Findings)
			tool.InputSchema, tool.Description = tool.Document, tool.Document.Get("description").Str()
			tool.Category = tool.Document.Get("x-neuralis", "annotations", "category").Str()
			tool.Features = tool.Document.Get("x-neuralis", "requires", "features").Strings()
			p.Tools = append(p.Tools, tool)
		}
	}
	return p, nil
}
