package registry

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// Publish adds a valid manifest as its capability's next version, unless it means the same as the latest.
func Publish(ctx context.Context, dir string, manifest capability.Manifest, scope capability.Scope) (record Record, changed bool, err error) {
	err = update(ctx, dir, func(r *Registry) ([]Record, error) {
		record = Record{Slug: manifest.Slug(), DefinitionID: newUUID(), Version: 1, Scope: scope, Manifest: manifest}
		if err := r.checkSlug(record); err != nil {
			return nil, err
		}
		if listed, ok := r.index.Capabilities[record.Slug]; ok {
			latest := listed.latest()
			record.DefinitionID, record.Version = listed.ID, latest.Number
			if latest.Digest == document.Digest(manifest.Value) {
				_, err := r.Get(record.Slug, Latest) // "unchanged" must not vouch for a damaged file
				return nil, err
			}
			if latest.Provenance != nil {
				return nil, conflict(record, "it was imported from an archive signed by "+latest.Provenance.Signer, "change it at its origin and import it again, or publish under another slug")
			}
			record.Version++
		}
		changed = true
		return []Record{record}, nil
	})
	return record, changed, err
}

// A SignerPolicy says whether an imported capability may pass from one trusted key to another.
type SignerPolicy struct{ AcceptNew bool }

// Import adds versions from elsewhere, all or none, and gives those that were new. Each has its Provenance.
func Import(ctx context.Context, dir string, records []Record, signers SignerPolicy) (added []Record, err error) {
	err = update(ctx, dir, func(r *Registry) ([]Record, error) {
		added, err = r.Admit(records, signers)
		return added, err
	})
	return added, err
}

// Admit gives the records that an import would add, or the *Refusal that it would meet.
func (r *Registry) Admit(records []Record, signers SignerPolicy) ([]Record, error) {
	var fresh []Record
	for _, record := range records {
		listed := r.index.Capabilities[record.Slug]
		if err := cmp.Or(r.checkSlug(record), listed.checkImport(record, signers)); err != nil {
			return nil, err
		}
		if _, held := listed.find(record.Version); !held {
			fresh = append(fresh, record)
		}
	}
	return fresh, nil
}

func (d definition) checkImport(record Record, signers SignerPolicy) error {
	const elsewhere = "import it into another registry, or ask its author for another slug"
	if d.Versions == nil { // the slug is new here
		return nil
	}
	latest := d.latest()
	same, held := d.find(record.Version)
	switch {
	case latest.Provenance == nil:
		return conflict(record, "it was published in this registry, not imported", elsewhere)
	case d.ID != record.DefinitionID:
		return conflict(record, fmt.Sprintf("it is the definition %s from the signer %s, and this archive holds another, %s", d.ID, latest.Provenance.Signer, record.DefinitionID), elsewhere)
	case latest.Provenance.Signer != record.Provenance.Signer && !signers.AcceptNew:
		return conflict(record, fmt.Sprintf("it came from the signer %s, and this archive is from %s", latest.Provenance.Signer, record.Provenance.Signer),
			"if its author has changed keys, pass --accept-new-signer")
	case held && same.Digest != document.Digest(record.Manifest.Value):
		return conflict(record, fmt.Sprintf("its version %d has other content than the archive's", record.Version), "publish the change as a new version at its origin")
	case !held && record.Version < latest.Number:
		return conflict(record, fmt.Sprintf("it is at version %d, and the archive holds the older %d", latest.Number, record.Version), "to go back, publish the old content as a new version at its origin")
	}
	return nil
}

// checkSlug keeps each slug in one scope, and a built-in's from tenants unless the registry has it already.
func (r *Registry) checkSlug(record Record) error {
	slug := diag.Quote(record.Slug)
	switch listed, ok := r.index.Capabilities[record.Slug]; {
	case !ok && record.Scope != capability.Shared && capability.IsBuiltin(record.Slug):
		return &Refusal{"a tenant capability may not shadow the built-in " + slug, "choose another slug; or, to describe the built-in itself, pass --scope shared"}
	case !ok || listed.Scope == record.Scope:
		return nil
	case listed.Scope == capability.Shared:
		return &Refusal{"a tenant capability may not shadow the shared capability " + slug, "choose another slug; or, to update the shared one, pass --scope shared"}
	default:
		return &Refusal{"the tenant capability " + slug + " would shadow a shared one of that slug", "choose another slug; or, to update the tenant's, leave out --scope shared"}
	}
}

func conflict(record Record, why, hint string) error {
	return &Refusal{fmt.Sprintf("provenance conflict: the registry has %s already, and %s", diag.Quote(record.Slug), why), hint}
}

// newUUID makes a random UUID, of version 4.
func newUUID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // it never fails
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// lockFolder ignores itself, so git never offers the lock for a commit and the user's .gitignore stays theirs.
const lockFolder = ".lock"

// update holds the lock while plan chooses the versions to add, and until they are added.
func update(ctx context.Context, dir string, plan func(*Registry) ([]Record, error)) error {
	unlock, err := lock(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	r, err := Open(dir)
	if err != nil {
		return err
	}
	r.removeTemporaryFiles()
	records, err := plan(r)
	if err != nil || len(records) == 0 {
		return err
	}
	return r.add(records)
}

func lock(ctx context.Context, dir string) (unlock func(), err error) {
	folder := filepath.Join(dir, lockFolder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write to the registry: %w", err)
	}
	ignore := filepath.Join(folder, ".gitignore")
	if !vfs.Exists(ignore) {
		if err := safewrite.Write(ignore, []byte("*\n"), 0o666); err != nil {
			return nil, err
		}
	}
	return safewrite.Lock(ctx, filepath.Join(folder, "lock"))
}

// removeTemporaryFiles clears up after a writer that was killed. Under the lock, none is in use.
func (r *Registry) removeTemporaryFiles() {
	for _, pattern := range []string{".neuralis-*.tmp", manifestsFolder + "/.neuralis-*.tmp"} {
		names, _ := fs.Glob(os.DirFS(r.dir), pattern) // the pattern is sound
		for _, name := range names {
			_ = os.Remove(filepath.Join(r.dir, name)) // one that stays does no harm
		}
	}
}

func (r *Registry) add(records []Record) (err error) {
	// An empty index comes first, so that manifests without one always mean damage.
	if len(r.index.Capabilities) == 0 {
		if err := r.writeIndex(); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Join(r.dir, manifestsFolder), 0o777); err != nil {
		return fmt.Errorf("cannot write to the registry: %w", err)
	}
	var written []string
	defer func() {
		for _, path := range written {
			if err != nil {
				_ = os.Remove(path) // the index does not list it, so it would do no harm
			}
		}
	}()
	for _, record := range records {
		path, content := r.manifestPath(record.Slug, record.Version), []byte(document.Indent(record.Manifest.Value)+"\n")
		if err := clearUnlisted(path, content); err != nil {
			return err
		}
		if err := safewrite.Create(path, content, 0o666); err != nil {
			return err
		}
		written = append(written, path)
		added := version{record.Version, document.Digest(record.Manifest.Value), record.Provenance}
		r.index.Capabilities[record.Slug] = definition{record.DefinitionID, record.Scope, append(r.index.Capabilities[record.Slug].Versions, added)}
	}
	return r.writeIndex()
}

// clearUnlisted frees the name of a manifest that the index does not list. A killed writer may have left it, but so may
// a merge that dropped its entry, so other content is kept under another name.
func clearUnlisted(path string, content []byte) error {
	if unlisted, err := readFile(path); err == nil && !bytes.Equal(unlisted, content) {
		return os.Rename(path, fmt.Sprintf("%s.%.4x.unlisted", path, sha256.Sum256(unlisted)))
	}
	_ = os.Remove(path) // if something stays, Create reports it
	return nil
}

func (r *Registry) writeIndex() error {
	return safewrite.WriteFrom(r.indexPath(), 0o666, func(out io.Writer) error { return diag.WriteJSON(out, r.index) })
}

// RuleSlugTaken is a Refusal of Publish, as a finding.
var RuleSlugTaken = diag.Define(diag.Rule{
	ID: "capability/slug-taken", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "capability publish --registry registry",
	Summary:     "The registry has the slug in the other scope or from an import, or it is a built-in's",
	Explanation: "A tenant capability may not shadow a shared one or a built-in, and an imported capability changes only at its origin.",
	Failing:     example.Workspace("").And(example.SharedRegistry("orders")),
	Passing:     example.Workspace("").And(example.SharedRegistry("payments")),
})
