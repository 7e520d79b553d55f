package build

import (
	"context"
	"math"
	"slices"

	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/licences"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
)

// codeLicences returns the texts for a script that was made from the program.
func codeLicences(ctx context.Context, pkg *project.Package, program *bundle.Program, script []byte) (licences.Texts, error) {
	ofLayer, err := licences.OfLayer(ctx, script)
	// In portable source, only this file still tells what was bundled. Other packages have none.
	shipped, _ := pkg.Files.ReadFile(pkg.Abs(portableLicences), math.MaxInt32)
	return licences.Join(licences.Parse(shipped), ofLayer, program.Licences()), err
}

// withLicences returns a module that holds the texts of its code and of its engine.
func (b Builder) withLicences(module []byte, ofCode licences.Texts) []byte {
	return licences.Join(ofCode, licences.OfEngine(b.Compiler.Name() == compiler.Embedded)).Embed(module)
}

// withScriptLicences is withLicences for a lone script, whose own dependencies are not known.
func (b Builder) withScriptLicences(ctx context.Context, module []byte, scripts ...[]byte) ([]byte, error) {
	texts, err := licences.OfLayer(ctx, slices.Concat(scripts...))
	return b.withLicences(module, texts), err
}

// makePortable gives the result portable source, and the texts for it.
func (r *Result) makePortable(ctx context.Context, sources Sources) error {
	shipped, err := r.program.Shipped(ctx)
	if err != nil {
		return err
	}
	if r.Kernel == nil {
		r.estimateHostSize(shipped)
	}
	r.Portable = sources.portable(shipped.Script)
	r.licences, err = codeLicences(ctx, r.pkg, r.program, shipped.Script)
	return err
}

// Shipped returns the files that take the place of a package's code: portable source, its licences and any artifacts.
func (r Result) Shipped() []safewrite.File {
	if r.Portable == nil {
		return nil
	}
	texts := safewrite.File{Path: portableLicences, Data: r.licences.Format("The bundle beside this file")}
	return slices.Concat(r.Portable, []safewrite.File{texts}, r.Artifacts.Files())
}
