package capability

import (
	"fmt"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// identityFile holds the slug under which a workspace was first published.
const identityFile = ".published.json"

// RememberSlug records that the workspace is published, after which its slug may not change.
func (w *Workspace) RememberSlug() error {
	if vfs.Present(w.path(identityFile)) {
		return nil
	}
	return safewrite.Write(w.path(identityFile), identityText(w.Manifest.Slug()), 0o666)
}

func identityText(slug string) []byte {
	return fmt.Appendf(nil, "{\n  \"format\": 1,\n  \"slug\": %s\n}\n", document.QuoteJSON(slug))
}

func (w *Workspace) checkPublishedSlug() {
	if !w.files.Present(w.path(identityFile)) {
		return
	}
	published, slug := w.readJSON(identityFile).Get("slug"), w.Manifest.Get("slug")
	if published.Is(document.String) && slug.Is(document.String) && published.Text != slug.Text {
		w.Findings.Add(ruleCapabilitySlugChanged.At(slug.Place, "the slug is immutable: this workspace was published as %s, not %s", published.Describe(), slug.Describe()).
			WithHint("change it back; or, to start a new capability from these files, delete %s", identityFile))
	}
}

var (
	ruleCapabilitySlugChanged = diag.Define(diag.Rule{
		ID: "capability/slug-changed", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "The slug differs from the one that was published",
		Explanation: "Drafts refer to a capability by its slug, so it is immutable. The first publish records it in .published.json.",
		Failing:     example.Workspace("").And(example.File(".published.json", `{"format": 1, "slug": "order-status"}`)),
		Passing:     example.Workspace("").And(example.File(".published.json", `{"format": 1, "slug": "orders"}`)),
	})
)
