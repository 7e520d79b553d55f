package ship

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// ArchiveKind is the kind of a package's archive.
const ArchiveKind = "package"

// metadata is for readers of manifest.json. Nothing that we show rests on it.
type metadata struct {
	ID      string `json:"id"`
	Version string `json:"version,omitempty"`
}

// PackOptions are the choices of one `pack`. Its paths are as the user typed them.
type PackOptions struct {
	Options
	Key    ed25519.PrivateKey // may be nil for a dry run
	Output string             // the archive of the only package; "" for ID-VERSION.tgz in OutDir
	OutDir string
}

type packed struct {
	shipped
	Archive string `json:"archive,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
	Signer  string `json:"signer,omitempty"`
}

// Pack checks, builds and signs each package as an archive.
func Pack(ctx context.Context, files *vfs.Files, selected *project.Selection, options PackOptions) (diag.Report, error) {
	if dir := selected.WorkDir.Path(options.OutDir); vfs.Present(dir) && !vfs.IsFolder(dir) {
		return diag.Report{}, fmt.Errorf("%s is not a folder; --out-dir takes one", diag.QuotePath(options.OutDir))
	}
	options.takesOtherModule = true // a first-party package has no other way to a module without the kernel
	return shipAll(ctx, files, *selected, options.Options, "pack", "packed", func(s *shipment) error {
		s.output = cmp.Or(options.Output, filepath.Join(options.OutDir, archiveName(s.pkg.Package)))
		s.write = func(context.Context) error { return s.pack(selected.WorkDir.Path(s.output), options) }
		return CheckArchivePath(selected.WorkDir, s.output)
	})
}

func (s *shipment) pack(path string, options PackOptions) error {
	result, subject, size := s.describe()
	if options.DryRun {
		s.report.Summary, s.report.Result = "would pack "+subject+": "+size, result
		s.report.Details = slices.Concat(result.Files, s.aboutModule(s.pkg))
		return nil
	}
	sum, err := writeArchive(path, s.pkg.Package, s.Files, options.Key)
	signer := archive.Fingerprint(options.Key.Public().(ed25519.PublicKey))
	s.report.Summary, s.report.Result = "packed "+subject+" into "+s.output+": "+size, packed{result, s.output, sum, signer}
	s.report.Details = append([]string{"sha256 " + sum, "signer " + signer}, s.aboutModule(s.pkg)...)
	return err
}

// writeArchive signs the files and writes the archive. It gives the archive's SHA-256, in hex.
func writeArchive(path string, pkg *kernel.Package, files []archive.File, key ed25519.PrivateKey) (string, error) {
	described, err := json.Marshal(metadata{ID: pkg.ID, Version: pkg.Version})
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	sum := sha256.New()
	err = safewrite.WriteFrom(path, 0o644, func(out io.Writer) error {
		return archive.Write(io.MultiWriter(out, sum), archive.Contents{Kind: ArchiveKind, Metadata: described, Files: files}, key)
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}

// archiveName is the archive's name as npm would make it: @scope/notes 1.0.0 gives scope-notes-1.0.0.tgz.
func archiveName(pkg *kernel.Package) string {
	return strings.Join(strings.FieldsFunc(pkg.ID+"/"+pkg.Version, func(r rune) bool {
		return r < ' ' || strings.ContainsRune(`@/\:*?"<>| `, r)
	}), "-") + ".tgz"
}

// CheckArchivePath keeps a slip such as `-o release.key` from costing a file.
func CheckArchivePath(workDir vfs.WorkDir, path string) error {
	info, err := os.Stat(workDir.Path(path))
	switch {
	case path == "-":
		return errors.New("the archive cannot go to standard output; -o takes its name, such as notes.tgz")
	case err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1]):
		return fmt.Errorf("%s is a folder; -o takes the archive's name, such as notes.tgz", diag.Quote(path))
	case err != nil: // nothing is there, or the write will say what is wrong
		return nil
	case info.Mode().IsRegular() && (info.Size() == 0 || isSignedArchive(workDir.Path(path))):
		return nil
	default:
		return fmt.Errorf("%s already exists, and only an earlier signed archive is replaced; remove it, or choose another name with -o", diag.Quote(path))
	}
}

func isSignedArchive(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return archive.IsSigned(file)
}
