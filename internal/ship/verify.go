package ship

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// A Verification is the verdict on one archive, of a package or of capabilities.
type Verification struct {
	OK           bool               `json:"ok"`
	Problems     []archive.Problem  `json:"problems"`
	Signer       string             `json:"signer,omitzero"`
	Files        []string           `json:"files,omitzero"`
	Package      *Review            `json:"package,omitzero"`
	Capabilities []registry.Listing `json:"capabilities,omitzero"`
	Archive      string             `json:"archive"`
	Extracted    string             `json:"extracted,omitzero"` // the folder

	refusal  error
	verified *archive.Verified
	pack     *registry.Pack
}

// Verified is the result of `verify`.
type Verified struct {
	OK       bool            `json:"ok"`
	Archives []*Verification `json:"archives"`
	Refusal  error           `json:"-"` // says what is wrong with each archive, unless OK

	several bool
}

// Verify checks the archives that the arguments stand for. If all are sound and extractTo is not "", it extracts them.
func Verify(ctx context.Context, workDir vfs.WorkDir, args []string, trusted []ed25519.PublicKey, extractTo string) (*Verified, error) {
	paths := archivesOf(workDir, args)
	all := &Verified{several: len(args) > 1 || paths[0] != args[0]}
	for _, path := range paths {
		v, err := verifyOne(ctx, workDir, path, trusted)
		if err != nil {
			return nil, err
		}
		if v.refusal != nil && all.several {
			v.refusal = fmt.Errorf("%s: %w", path, v.refusal)
		}
		all.Archives, all.Refusal = append(all.Archives, v), errors.Join(all.Refusal, v.refusal)
	}
	if all.OK = all.Refusal == nil; !all.OK || extractTo == "" {
		return all, nil
	}
	return all, all.extract(ctx, workDir, extractTo)
}

// JSON returns what --format json prints: for one archive that was named itself, its verdict alone.
func (all *Verified) JSON() any {
	if all.several {
		return all
	}
	return diag.Merged{all.Archives[0]}
}

// Text shows the sound archives to people.
func (all *Verified) Text(style diag.Style) string {
	var parts []string
	for _, v := range all.Archives {
		if v.OK {
			parts = append(parts, v.text(style))
		}
	}
	if all.several {
		parts = append(parts, fmt.Sprintf("%s verified %d of %s\n", style.Verdict(all.OK), len(parts), diag.Count(len(all.Archives), "archive")))
	}
	return strings.Join(parts, "\n")
}

// archivesOf returns the archives that the arguments stand for, each once. A folder stands for its .tgz files.
func archivesOf(workDir vfs.WorkDir, args []string) (paths []string) {
	seen := map[string]bool{}
	for _, arg := range args {
		var found []string
		entries, _ := vfs.Disk.ReadDir(workDir.Path(arg)) // Verify says what is wrong with an argument
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".tgz" && !entry.IsDir() {
				found = append(found, filepath.Join(arg, entry.Name()))
			}
		}
		if found == nil {
			found = []string{arg}
		}
		for _, path := range found {
			if resolved := vfs.RealPath(workDir.Path(path)); !seen[resolved] {
				seen[resolved], paths = true, append(paths, path)
			}
		}
	}
	return paths
}

// verifyOne checks an archive, and reviews what it holds. A fault of the archive is not an error.
func verifyOne(ctx context.Context, workDir vfs.WorkDir, path string, trusted []ed25519.PublicKey) (_ *Verification, err error) {
	v := &Verification{Archive: path, Problems: []archive.Problem{}}
	v.verified, err = archive.VerifyFile(workDir.Path(path), ArchiveKind, trusted)
	if refusal, refused := errors.AsType[*archive.Refusal](err); refused && refusal.Problems[0].Reason == archive.WrongKind {
		v.pack, err = registry.ReadPack(workDir.Path(path), trusted, "") // the importer chooses the scope
	}
	switch refusal, refused := errors.AsType[*archive.Refusal](err); {
	case refused:
		v.Problems, v.refusal = refusal.Problems, err
		return v, nil
	case err != nil:
		return nil, err
	case v.pack != nil:
		v.verified = v.pack.Verified
		for _, record := range v.pack.Records {
			record.Provenance = nil // nothing is imported
			v.Capabilities = append(v.Capabilities, registry.NewListing(record))
		}
	default:
		v.Package, err = inspect(ctx, v.verified)
	}
	v.OK, v.Signer = true, v.verified.Signer
	v.Files, _ = describeFiles(v.verified.Files)
	return v, err
}

func (v *Verification) text(style diag.Style) string {
	var title, review string
	if v.pack != nil {
		title, review = registry.NameVersions(v.pack.Records), v.pack.Review(nil, style)
		if v.Extracted != "" {
			review += "\nExtracted to " + diag.Printable(v.Extracted) + "\n"
		}
	} else {
		rows := append([]row{{"signer", []string{v.Signer}}}, v.Package.rows()...)
		if v.Extracted != "" {
			rows = append(rows, row{"extracted to", []string{v.Extracted}})
		}
		title, review = strings.TrimSpace(v.Package.ID+" "+v.Package.Version), reviewTable(rows, style)
	}
	_, size := describeFiles(v.verified.Files)
	return style.Verdict(true) + " verified " + style.Bold(diag.Printable(title)) + ": " + size + "\n" + review
}
