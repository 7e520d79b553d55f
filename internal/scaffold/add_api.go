package scaffold

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/openapi/generate"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// api plans the tools of an API's document, or follows the documents that the package has.
func (p *plan) api() error {
	if runtime := p.pkg.Runtime.Type; runtime != "" && runtime != kernel.WASM {
		return fmt.Errorf("add writes an API's client for the WASM sandbox, and this package's runtime is %s", diag.Quote(runtime))
	}
	names := generate.Names{Tools: strings.ReplaceAll(stemOf(p.pkg.ID), "-", "_") + "_", Features: p.prefix}
	made, err := generate.Make(p.pkg, names, p.API)
	if fault, ok := errors.AsType[*generate.FaultError](err); ok {
		return &BrokenError{fault.Findings}
	} else if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(made.Files)) {
		if change := made.Files[path]; change.Before == nil {
			p.files = append(p.files, textFile(path, change.After))
		} else {
			p.edits[path] = edit{*change.Before, change.After}
		}
	}
	p.Secrets, p.notes, p.apiReport = made.Secrets, made.Notes, made.Report
	p.useWASM()
	var ids []string
	for _, feature := range made.Features {
		p.manifest.add(document.Compact(feature), "requires", "providesFeatures")
		ids = append(ids, feature.Get("id").Text)
	}
	if len(ids) > 0 {
		p.note(`only the project's owner can call the tools until a role is granted %s, as in "requires.defaultRoleGrants"`, diag.OneOf(ids))
	}
	if len(made.Report.Added) > 0 && p.pkg.Trust == kernel.Untrusted {
		p.manifest.set(`"trusted"`, "access", "trust")
		p.note(`requests need the tier "trusted": the manifest's "access.trust" sets it for local runs, and on a host an admin does`)
	}
	return nil
}

// isCurrentAPI reports whether an API's plan, which may have taken seconds, still fits the files now that the lock is held.
func (p *plan) isCurrentAPI() bool {
	for path, edit := range p.edits {
		if now, err := readIfRegular(p.pkg.Abs(path)); err != nil || now != edit.before {
			return false
		}
	}
	return p.Kind == "api" && !slices.ContainsFunc(p.files, func(file safewrite.File) bool { return vfs.Present(p.pkg.Abs(file.Path)) })
}
