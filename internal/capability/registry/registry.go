// Package registry keeps published capabilities in a folder that can live in git:
//
//	registry.json                   the format's version, and every capability's versions
//	capabilities/SLUG@VERSION.json  one manifest, which never changes
//
// A manifest counts only once the index lists it, and the index is replaced in one rename.
// So readers need no lock, and a change of several capabilities happens wholly or not at all.
package registry

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const (
	formatVersion   = 1
	indexFile       = "registry.json"
	manifestsFolder = "capabilities"
)

// A Registry is the folder's content at one moment.
type Registry struct {
	dir   string
	index index
}

type index struct {
	Format       int                   `json:"format"`
	Capabilities map[string]definition `json:"capabilities"`
}

type definition struct {
	ID       string           `json:"definition_id"`
	Scope    capability.Scope `json:"scope"`
	Versions []version        `json:"versions"` // oldest first, and never empty
}

type version struct {
	Number     int         `json:"version"`
	Digest     string      `json:"sha256"` // of the manifest's meaning, so git may change its line ends
	Provenance *Provenance `json:"provenance,omitempty"`
}

func (d definition) latest() version { return d.Versions[len(d.Versions)-1] }

// Provenance says where an imported version came from.
type Provenance struct {
	Signer     string    `json:"signer"`  // the key's fingerprint
	Archive    string    `json:"archive"` // the file's name
	ImportedAt time.Time `json:"imported_at"`
}

// A Record is one version of a capability.
type Record struct {
	Slug         string              `json:"slug"`
	DefinitionID string              `json:"definition_id"` // the same for every version
	Version      int                 `json:"version"`
	Scope        capability.Scope    `json:"scope,omitempty"`      // none in a pack that is only verified
	Provenance   *Provenance         `json:"provenance,omitempty"` // nil if it was published here
	Manifest     capability.Manifest `json:"manifest,omitzero"`
}

// A Refusal is the error when the request is at fault. Any other error is the environment's.
type Refusal struct{ Message, Hint string }

func (r *Refusal) Error() string { return r.Message + "; " + r.Hint }

// Open reads a registry. A folder that does not exist is an empty one, as git keeps no empty folder.
func Open(dir string) (*Registry, error) {
	r := &Registry{dir: dir, index: index{Format: formatVersion, Capabilities: map[string]definition{}}}
	// Looking for manifests comes first: a concurrent first publish writes them after the index.
	manifests, _ := os.ReadDir(filepath.Join(dir, manifestsFolder))
	data, err := readFile(r.indexPath())
	switch {
	case errors.Is(err, fs.ErrNotExist) && !slices.ContainsFunc(manifests, isManifest):
		return r, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, damaged(r.indexPath(), "it is missing")
	case err != nil:
		return nil, fmt.Errorf("cannot read the registry: %w", err)
	}
	return r, r.decodeIndex(data)
}

func isManifest(entry fs.DirEntry) bool {
	matches, _ := filepath.Match("*@*.json", entry.Name())
	return matches
}

func (r *Registry) decodeIndex(data []byte) error {
	r.index.Format = 0
	err := json.Unmarshal(data, &r.index)
	switch {
	case r.index.Format > formatVersion:
		return fmt.Errorf("%s has format %d, and this release reads format %d; upgrade neuralis", r.indexPath(), r.index.Format, formatVersion)
	case bytes.Contains(data, []byte("\n<<<<<<< ")):
		return fmt.Errorf("%s holds a merge conflict; resolve it, keeping the capabilities of both sides", r.indexPath())
	case err != nil:
		return damaged(r.indexPath(), err.Error())
	case r.index.Format < 1 || r.index.Capabilities == nil:
		return damaged(r.indexPath(), "it is not a registry's index")
	}
	for slug, listed := range r.index.Capabilities {
		if !capability.ValidSlug(slug) || len(listed.Versions) == 0 {
			return damaged(r.indexPath(), "its entry "+diag.Quote(slug)+" is not a capability")
		}
	}
	return nil
}

func damaged(path, why string) error {
	return fmt.Errorf("the registry is damaged at %s: %s; restore the file from version control or a backup", path, why)
}

// readFile refuses a pipe or a device, which would never end.
func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	data, err := os.ReadFile(path)
	return bytes.TrimPrefix(data, []byte(diag.BOM)), err
}

func (r *Registry) indexPath() string { return filepath.Join(r.dir, indexFile) }

func (r *Registry) manifestPath(slug string, number int) string {
	return filepath.Join(r.dir, manifestsFolder, fmt.Sprintf("%s@%d.json", slug, number))
}

func (r *Registry) slugs() []string { return slices.Sorted(maps.Keys(r.index.Capabilities)) }

// List reads the latest version of each capability, in order of slug.
func (r *Registry) List() ([]Record, error) {
	var records []Record
	for _, slug := range r.slugs() {
		record, err := r.Get(slug, Latest)
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// Latest stands for a capability's newest version.
const Latest = 0

// Get reads a version of a capability. For one that is not there, the error is a *Refusal.
func (r *Registry) Get(slug string, number int) (Record, error) {
	listed, ok := r.index.Capabilities[slug]
	if !ok {
		return Record{}, &Refusal{
			fmt.Sprintf("the capability %s is not in the registry %s", diag.Quote(slug), r.dir),
			diag.DidYouMean(slug, r.slugs()) + "publish or import it first",
		}
	}
	if number == Latest {
		number = listed.latest().Number
	}
	wanted, ok := listed.find(number)
	if !ok {
		return Record{}, &Refusal{fmt.Sprintf("%s has no version %d in this registry", diag.Quote(slug), number), fmt.Sprintf("its latest is %d", listed.latest().Number)}
	}
	path := r.manifestPath(slug, number)
	data, err := readFile(path)
	if err != nil {
		return Record{}, damaged(path, err.Error())
	}
	manifest := document.ParseValue(path, data)
	if manifest == nil || document.Digest(manifest) != wanted.Digest {
		return Record{}, damaged(path, "it has changed since it was published")
	}
	return Record{slug, listed.ID, number, listed.Scope, wanted.Provenance, capability.Manifest{Value: manifest}}, nil
}

// Lookup is a capability.Lookup of the latest versions. One that is damaged counts as missing.
func (r *Registry) Lookup(slug string) (capability.Manifest, bool) {
	record, err := r.Get(slug, Latest)
	return record.Manifest, err == nil
}

func (d definition) find(number int) (version, bool) {
	if i := slices.IndexFunc(d.Versions, func(v version) bool { return v.Number == number }); i >= 0 {
		return d.Versions[i], true
	}
	return version{}, false
}
