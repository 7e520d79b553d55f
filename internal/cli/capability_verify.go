package cli

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"

	"neuralis/internal/archive"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
)

// isOtherKind reports whether an archive was refused only because it holds no package.
func isOtherKind(err error) bool {
	refusal, refused := errors.AsType[*archive.Refusal](err)
	return refused && refusal.Problems[0].Reason == archive.WrongKind
}

// verifyCapabilities is `verify` for a capability pack. The importer chooses the scope, so none is shown.
func (a *app) verifyCapabilities(ctx context.Context, path string, trusted []ed25519.PublicKey, options verifyOptions) error {
	pack, err := registry.ReadPack(path, trusted, "")
	if refusal, refused := errors.AsType[*archive.Refusal](err); refused && options.format == diag.JSON {
		return cmp.Or(diag.WriteJSON(a.stdout, map[string]any{"ok": false, "problems": refusal.Problems}), errReported)
	} else if err != nil {
		return blameRefusal(err)
	}
	if options.extract != "" {
		if err := pack.Extract(ctx, options.extract); err != nil {
			return fmt.Errorf("the archive is sound, but nothing was extracted: %w", err)
		}
	}
	names, contents := describeFiles(pack.Files)
	if options.format == diag.JSON {
		views := make([]capabilityView, len(pack.Records))
		for i, record := range pack.Records {
			record.Provenance = nil // nothing is imported
			views[i] = viewCapability(record)
		}
		return diag.WriteJSON(a.stdout, map[string]any{"ok": true, "problems": []archive.Problem{}, "signer": pack.Signer, "files": names, "capabilities": views})
	}
	style := styleFor(a.stdout)
	text := style.Verdict(true) + " verified " + style.Bold(diag.Printable(nameVersions(pack.Records))) + ": " + contents + "\n" + reviewPack(pack, nil, style)
	if options.extract != "" {
		text += "\nExtracted to " + diag.Printable(options.extract) + "\n"
	}
	_, err = fmt.Fprint(a.stdout, text)
	return err
}
