package archive

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// Verified is an archive's contents, exactly as a trusted key signed them. Its files are in order of path.
type Verified struct {
	Contents
	Signer string // the key's Fingerprint
}

// Extract writes the files below dir: all of them or none, and over nothing.
func (v *Verified) Extract(ctx context.Context, dir string) error {
	_, err := safewrite.CreateAllContext(ctx, dir, v.Files)
	return err
}

// VerifyFile is Verify for an archive on disk.
func VerifyFile(path, kind string, trusted []ed25519.PublicKey) (*Verified, error) {
	if vfs.IsFolder(path) {
		return nil, fmt.Errorf("%s is a folder; name the signed .tgz file", diag.QuotePath(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the archive: %w", err)
	}
	defer func() { _ = file.Close() }()
	return Verify(file, kind, trusted)
}

// Verify reads an archive of the kind into memory and checks all of it. A fault in the archive gives a *Refusal.
func Verify(in io.Reader, kind string, trusted []ed25519.PublicKey) (*Verified, error) {
	entries, err := readEntries(in)
	if err != nil {
		return nil, err
	}
	byName := make(map[string]File, len(entries))
	for _, entry := range entries {
		byName[entry.Path] = entry
	}
	for _, name := range []string{manifestName, signatureName} {
		if len(byName[name].Data) == 0 {
			return nil, Refuse(Unsigned, "the archive is unsigned: it has no %s; ask its author for a signed one", name)
		}
	}
	text, signature := byName[manifestName].Data, byName[signatureName].Data
	delete(byName, manifestName)
	delete(byName, signatureName)

	signer := slices.IndexFunc(trusted, func(key ed25519.PublicKey) bool { return ed25519.Verify(key, text, signature) })
	if signer < 0 {
		return nil, explainSignature(text, signature)
	}
	signed, err := parseManifest(text)
	if err != nil {
		return nil, err
	}
	if signed.Kind != kind {
		return nil, Refuse(WrongKind, "the archive's kind is %s, and this command takes %s", diag.Quote(signed.Kind), diag.Quote(kind))
	}
	files, err := matchFiles(signed.Files, byName)
	if err != nil {
		return nil, err
	}
	return &Verified{Contents{Kind: kind, Metadata: signed.Metadata, Files: files}, Fingerprint(trusted[signer])}, nil
}

// explainSignature says why no trusted key fits the signature.
func explainSignature(text, signature []byte) error {
	var claimed manifest
	_ = json.Unmarshal(text, &claimed) // what cannot be read names no signer
	key, named := parsePublicDER(claimed.Signer)
	switch {
	case named && ed25519.Verify(key, text, signature):
		return Refuse(UntrustedSigner, "untrusted signer: the archive was signed by %s, which is not among the keys given; get the author's .pub file by a way that you trust", Fingerprint(key))
	case !named && claimed.FormatVersion > formatVersion:
		return newerFormat(claimed.FormatVersion)
	default:
		return Refuse(TamperedManifest, "the signature does not match: %s or %s was changed after signing; get a new copy", manifestName, signatureName)
	}
}

func parseManifest(text []byte) (manifest, error) {
	var parsed manifest
	err := json.Unmarshal(text, &parsed) // fills the version even if a later format changed another field's type
	switch {
	case parsed.FormatVersion > formatVersion:
		return parsed, newerFormat(parsed.FormatVersion)
	case err != nil:
		return parsed, Refuse(Damaged, "%s cannot be read: %v", manifestName, err)
	case parsed.FormatVersion < 1:
		return parsed, Refuse(Damaged, "%s has no formatVersion", manifestName)
	}
	for _, file := range parsed.Files {
		if !strings.HasPrefix(file.Path, filesFolder) {
			return parsed, Refuse(UnsafeName, "%s lists %s, which is outside %s", manifestName, diag.Quote(file.Path), filesFolder)
		}
	}
	return parsed, nil
}

func newerFormat(version int) error {
	return Refuse(NewerFormat, "the archive has format version %d, and this neuralis reads up to %d; install a newer release", version, formatVersion)
}

// matchFiles holds the entries to the signed list, and reports every difference.
func matchFiles(signed []record, entries map[string]File) ([]File, error) {
	var files []File
	var problems []Problem
	report := func(reason Reason, name, what string) {
		path := strings.TrimPrefix(name, filesFolder)
		problems = append(problems, Problem{reason, path, fmt.Sprintf("%s file: \"%s\" %s", reason, diag.Printable(path), what)})
	}
	for _, want := range signed {
		entry, present := entries[want.Path]
		delete(entries, want.Path)
		switch got := recordOf(entry); {
		case !present:
			report(Missing, want.Path, "was signed, but is not in the archive")
		case got.SHA256 != want.SHA256 || got.Size != want.Size:
			report(Changed, want.Path, "does not have the SHA-256 that was signed")
		case got.Executable != want.Executable:
			report(Changed, want.Path, "does not have the run bit that was signed")
		default:
			entry.Path = strings.TrimPrefix(entry.Path, filesFolder)
			files = append(files, entry)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		report(Added, name, "is in the archive, but not in the signed list")
	}
	if len(problems) > 0 {
		return nil, &Refusal{problems}
	}
	return files, nil
}

// InMemory puts files in a folder that exists only in an overlay. Its name is the id of a package without a manifest.
func InMemory(name string, files []File) (_ *vfs.Files, dir string) {
	dir = vfs.RealPath(filepath.Join(string(filepath.Separator), "neuralis-"+rand.Text(), name))
	overlay := vfs.Overlay{filepath.Join(dir, ".neuralis-archive"): ""} // keeps the folder, even if it is empty
	for _, file := range files {
		if filepath.IsLocal(file.Path) {
			overlay[filepath.Join(dir, file.Path)] = string(file.Data)
		}
	}
	return vfs.New(overlay), dir
}
