package live

import (
	"context"
	"fmt"
	"slices"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/vfs"
)

// CheckCurrent returns an error unless a host runs the code, the manifests and the tools that are on the disk now.
func CheckCurrent(ctx context.Context, host *sandbox.Host) error {
	files := vfs.New(nil)
	for _, running := range host.Programs().Built() {
		pkg, err := project.Load(ctx, files, running.Package.Dir, project.Options{Trust: running.Package.Trust})
		if err != nil {
			return err
		}
		sources, findings, err := build.Analyse(ctx, pkg)
		if err != nil {
			return err
		}
		if fault := firstError(host.Package().Dir, pkg.Overrides.Merge(findings, pkg.Findings)); fault != "" {
			return fmt.Errorf("the source does not build; mend %s", fault)
		}
		if !sources.Made(running.Module) || !sameDefinition(pkg.Package, running.Package) {
			return fmt.Errorf("%s has changed since its last good build; wait for the next, or mend what stops it", diag.Printable(pkg.ID))
		}
	}
	return nil
}

func sameDefinition(a, b *kernel.Package) bool {
	return a.ID == b.ID && document.Equal(a.Definition, b.Definition) &&
		slices.EqualFunc(a.Tools, b.Tools, func(a, b *kernel.Tool) bool { return a.Name == b.Name && document.Equal(a.Document, b.Document) })
}

// firstError returns the place and the message of the first error, or "".
func firstError(dir string, findings diag.List) string {
	for _, finding := range findings {
		if finding.Severity == diag.Error {
			at, _ := finding.Place.Range()
			return fmt.Sprintf("%s:%d:%d %s", diag.Printer{Dir: dir}.Relative(finding.Place.Path()), at.Line, at.Column, finding.Message)
		}
	}
	return ""
}

// testingParts is testing.json, as its tests and all the rest.
type testingParts struct{ tests, rest string }

// readTestingParts takes a file that cannot be read for an empty one.
func readTestingParts(pkg *kernel.Package) (parts testingParts) {
	text, _ := pkg.Files.ReadFile(pkg.Abs(scenario.FileName), document.MaxFileSize)
	for _, member := range document.ParseValue("", []byte(text)).MembersExcept("schema_version") {
		if member.Key == "tests" {
			parts.tests = document.Compact(member)
		} else {
			parts.rest += member.Key + document.Compact(member)
		}
	}
	return parts
}
