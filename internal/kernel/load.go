package kernel

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/hostkit"
	"neuralis/internal/vfs"
)

// Load reads the package in dir and judges it at a tier. Whatever is wrong with the package is in its Findings.
// An error means that dir is not a folder that can be read, that the folder named for hostkit holds none, or that the context has ended.
func Load(ctx context.Context, files *vfs.Files, dir string, trust Trust) (*Package, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := files.ReadDirUpTo(absolute, 1); err != nil {
		return nil, fmt.Errorf("cannot read the package's folder: %w", err)
	}
	kit, err := hostkit.Find(ctx, files, absolute)
	if err != nil {
		return nil, err
	}
	host := kit.Facts(files)
	pkg := &Package{Dir: absolute, Files: files.Confined(absolute), Kit: kit, HostUI: host.UI(ctx)}
	r := &reader{pkg: pkg, tree: &tree{ctx: ctx, realDir: vfs.RealPath(absolute), linkVisits: map[string]int{}}}
	r.readManifest(trust)
	pkg.Tools = inParallel(r, r.jsonFiles("tools"), (*reader).readTool)
	r.checkToolNames(host.ToolNames(ctx, pkg.ToolNames()))
	pkg.Workflows = inParallel(r, r.jsonFiles("workflows"), (*reader).readWorkflow)
	r.readContributions()
	library := host.Icons(ctx, mapped(r.icons, func(use Named) string { return use.Name }))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pkg.Findings, pkg.FeatureUses, pkg.IconUses = withoutEchoes(r.findings), r.features, r.icons
	pkg.JudgeIcons(library)
	pkg.Findings.Add(host.Findings()...)
	return pkg, nil
}

// JudgeIcons replaces the findings on icons with those that the list gives.
func (p *Package) JudgeIcons(list IconList) {
	p.HostIcons = list
	p.Findings = slices.DeleteFunc(p.Findings, func(f diag.Finding) bool {
		return f.Rule == ruleIconUnknown || f.Rule == ruleIconUnconfirmed
	})
	p.Findings.Add(judgeIcons(p.IconUses, list)...)
}

// A reader collects what one goroutine finds.
type reader struct {
	pkg      *Package
	tree     *tree
	findings diag.List
	features []FeatureUse
	icons    []Named
	speller  diag.Speller
}

// refusedPlaces gives the places at which the reader has found an error.
func (r *reader) refusedPlaces() map[diag.Place]bool {
	places := map[diag.Place]bool{}
	for _, finding := range r.findings {
		if finding.Severity == diag.Error {
			places[finding.Place] = true
		}
	}
	return places
}

// inParallel reads each item with a reader of its own, and adds what those found to r, in the items' order.
func inParallel[Item, Result any](r *reader, items []Item, read func(*reader, Item) Result) []Result {
	results, readers := make([]Result, len(items)), make([]reader, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				readers[i] = reader{pkg: r.pkg, tree: r.tree}
				results[i] = read(&readers[i], items[i])
			}
		})
	}
	workers.Wait()
	for _, done := range readers {
		r.findings.Add(done.findings...)
		r.features, r.icons = append(r.features, done.features...), append(r.icons, done.icons...)
	}
	return results
}

func (r *reader) under(rule *diag.Rule) document.Shape {
	return document.Under(rule, &r.findings)
}
