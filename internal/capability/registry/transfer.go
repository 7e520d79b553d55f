package registry

// This file carries capabilities between registries in a signed archive, which holds for each:
//
//	SLUG/capability.json  the manifest, as published
//	SLUG/tools/NAME.py    a copy of each Python tool's code, for whoever unpacks the archive to read it

import (
	"crypto/ed25519"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"time"

	"neuralis/internal/archive"
	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const (
	archiveKind = "capability"
	packVersion = 1
)

type metadata struct {
	Format       int      `json:"format"`
	Capabilities []listed `json:"capabilities"`
}

type listed struct {
	Slug         string `json:"slug"`
	DefinitionID string `json:"definition_id"`
	Version      int    `json:"version"`
}

// WritePack signs the records and writes them as one pack. The same records and key give the same bytes.
func WritePack(out io.Writer, records []Record, key ed25519.PrivateKey) error {
	contents := archive.Contents{Kind: archiveKind}
	index := metadata{Format: packVersion}
	for _, record := range records {
		index.Capabilities = append(index.Capabilities, listed{record.Slug, record.DefinitionID, record.Version})
		contents.Files = append(contents.Files, archive.File{Path: manifestPath(record.Slug), Data: []byte(document.Indent(record.Manifest.Value) + "\n")})
		contents.Files = append(contents.Files, sources(record.Manifest)...)
	}
	contents.Metadata, _ = json.Marshal(index) // strings and numbers always encode
	return archive.Write(out, contents, key)
}

func manifestPath(slug string) string { return slug + "/" + capability.ManifestFile }

func sources(manifest capability.Manifest) []archive.File {
	var files []archive.File
	for _, tool := range manifest.Tools() {
		if tool.Kind() == capability.Python {
			files = append(files, archive.File{Path: manifest.Slug() + "/tools/" + tool.Name() + ".py", Data: []byte(tool.Code().Str())})
		}
	}
	return files
}

// A Pack is the content of an archive that a trusted key signed.
type Pack struct {
	*archive.Verified
	Records []Record
}

// Manifests lists the manifest of each capability.
func (p *Pack) Manifests() []capability.Manifest {
	manifests := make([]capability.Manifest, len(p.Records))
	for i, record := range p.Records {
		manifests[i] = record.Manifest
	}
	return manifests
}

// Among returns a Lookup that tries the pack's own capabilities before the others.
func (p *Pack) Among(others capability.Lookup) capability.Lookup {
	return func(slug string) (capability.Manifest, bool) {
		if i := slices.IndexFunc(p.Records, func(record Record) bool { return record.Slug == slug }); i >= 0 {
			return p.Records[i].Manifest, true
		}
		return others.Find(slug)
	}
}

// Validate checks each manifest: a signature says who wrote it, not that it is sound.
func (p *Pack) Validate(others capability.Lookup) diag.List {
	var findings diag.List
	for _, record := range p.Records {
		findings.Add(capability.Validate(record.Manifest, record.Scope, p.Among(others))...)
	}
	return findings
}

// ReadPack verifies an archive, and gives its capabilities a scope. A fault in it gives an *archive.Refusal.
func ReadPack(path string, trusted []ed25519.PublicKey, scope capability.Scope) (*Pack, error) {
	verified, err := archive.VerifyFile(path, archiveKind, trusted)
	if err != nil {
		return nil, err
	}
	var index metadata
	err = json.Unmarshal(verified.Metadata, &index)
	if index.Format > packVersion {
		return nil, archive.Refuse(archive.NewerFormat, "the pack has format %d, and this release reads format %d; upgrade neuralis", index.Format, packVersion)
	} else if err != nil || len(index.Capabilities) == 0 {
		return nil, archive.Refuse(archive.Damaged, "the archive lists no capabilities; export it again")
	}
	unclaimed := map[string]string{}
	for _, file := range verified.Files {
		unclaimed[file.Path] = string(file.Data)
	}
	pack := &Pack{Verified: verified}
	provenance := &Provenance{Signer: verified.Signer, Archive: filepath.Base(path), ImportedAt: time.Now().UTC().Truncate(time.Second)}
	for _, entry := range index.Capabilities {
		name := manifestPath(entry.Slug)
		manifest := capability.Manifest{Value: document.ParseValue(filepath.Join(path, name), []byte(unclaimed[name]))}
		if !manifest.Is(document.Object) || manifest.Slug() != entry.Slug || entry.Version < 1 || entry.DefinitionID == "" {
			return nil, archive.Refuse(archive.Damaged, "the archive lists %s, but holds no such capability; export it again", diag.Quote(entry.Slug))
		}
		delete(unclaimed, name)
		for _, source := range sources(manifest) {
			if unclaimed[source.Path] != string(source.Data) {
				return nil, archive.Refuse(archive.Damaged, "%s is not the code that the manifest would run; export it again", diag.Quote(source.Path))
			}
			delete(unclaimed, source.Path)
		}
		pack.Records = append(pack.Records, Record{
			Slug: entry.Slug, DefinitionID: entry.DefinitionID, Version: entry.Version, Scope: scope, Provenance: provenance, Manifest: manifest,
		})
	}
	if i := slices.IndexFunc(verified.Files, func(file archive.File) bool { _, stray := unclaimed[file.Path]; return stray }); i >= 0 {
		return nil, archive.Refuse(archive.Damaged, "%s belongs to no capability in the archive; export it again", diag.Quote(verified.Files[i].Path))
	}
	return pack, nil
}
