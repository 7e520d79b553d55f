// Package archive writes and verifies signed archives, for packages and capabilities alike.
//
// An archive is a .tgz of manifest.json, manifest.sig and the files, below package/. The manifest
// lists each file's hash, and manifest.sig is the ed25519 signature of the manifest's bytes.
package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/safewrite"
)

// The limits of one archive, on writing and on reading.
const (
	MaxFiles = 20_000
	MaxSize  = 256 << 20 // bytes in all files together, unpacked

	maxManifestSize = 16 << 20
	maxNameLength   = 1024 // bytes
)

const (
	formatVersion = 1
	manifestName  = "manifest.json"
	signatureName = "manifest.sig"
	// filesFolder keeps a package's own manifest.json apart from ours. It is also where npm looks in a tarball.
	filesFolder = "package/"
)

// A File is one file of an archive. Its path does not include the package/ folder.
type File = safewrite.File

// Contents is what gets signed.
type Contents struct {
	Kind     string          // what the files are: "package", say
	Metadata json.RawMessage // an object whose shape the kind decides; may be nil
	Files    []File
}

type manifest struct {
	FormatVersion int             `json:"formatVersion"`
	Kind          string          `json:"kind"`
	Metadata      json.RawMessage `json:"metadata,omitempty"`
	// Signer is a public key in DER. It grants nothing: it tells an untrusted signer from a broken signature.
	Signer []byte   `json:"signer"`
	Files  []record `json:"files"`
}

type record struct {
	Path       string `json:"path"` // as tar lists it
	Size       int    `json:"size"`
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable"`
}

func recordOf(entry File) record {
	sum := sha256.Sum256(entry.Data)
	return record{Path: entry.Path, Size: len(entry.Data), SHA256: hex.EncodeToString(sum[:]), Executable: entry.Executable}
}

// checkName refuses a name that could leave the folder on some system, or that cannot be shown as it is.
func checkName(name string) error {
	if !fs.ValidPath(name) || name == "." || len(name) > maxNameLength || strings.Contains(name, `\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return Refuse(UnsafeName, "%s is not a safe name: it must be a relative path in UTF-8 of at most %d bytes, without \"..\", a backslash or a control character",
			diag.Quote(name), maxNameLength)
	}
	return nil
}

// checkDistinct refuses a name that is used twice, or for both a file and a folder.
func checkDistinct(files []File) error {
	names := make(map[string]bool, len(files))
	for _, file := range files {
		if names[file.Path] {
			return Refuse(Duplicate, "the archive has a duplicate of %s", diag.Quote(file.Path))
		}
		names[file.Path] = true
	}
	for _, file := range files {
		for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
			if names[folder] {
				return Refuse(Duplicate, "the archive has a duplicate of %s: it is both a file and a folder", diag.Quote(folder))
			}
		}
	}
	return nil
}

// CheckLimits refuses a number of files or of bytes that one archive cannot hold.
func CheckLimits(files int, size int64) error {
	if files > MaxFiles {
		return Refuse(TooLarge, "the archive is too large: the limit is %d files", MaxFiles)
	}
	if size > MaxSize {
		return Refuse(TooLarge, "the archive is too large: the limit is %s, unpacked", diag.Size(MaxSize))
	}
	return nil
}

// A Reason says why an archive is refused. Scripts see these words.
type Reason string

// The reasons.
const (
	Damaged          Reason = "damaged"           // not a whole .tgz, or its manifest cannot be read
	TooLarge         Reason = "too-large"         // over MaxFiles or MaxSize
	UnsafeName       Reason = "unsafe-name"       // a name that could leave the folder
	NotAFile         Reason = "not-a-file"        // a link or a device
	Duplicate        Reason = "duplicate"         // one name twice
	Unsigned         Reason = "unsigned"          // no manifest or no signature
	UntrustedSigner  Reason = "untrusted-signer"  // well signed, by another key
	TamperedManifest Reason = "tampered-manifest" // the signature does not fit the manifest
	NewerFormat      Reason = "newer-format"      // written by a later release
	WrongKind        Reason = "wrong-kind"        // a capability where a package is expected, say
	Changed          Reason = "changed"           // a file differs from what was signed
	Added            Reason = "added"             // a file that was not signed
	Missing          Reason = "missing"           // a signed file that is not there
)

// A Problem is one thing wrong with an archive.
type Problem struct {
	Reason  Reason `json:"reason"`
	Path    string `json:"path,omitempty"` // of a changed, added or missing file
	Message string `json:"message"`
}

// A Refusal is the error when the archive or its contents are at fault. Any other error is the environment's.
type Refusal struct {
	Problems []Problem // at least one
}

func (r *Refusal) Error() string {
	const shown = 20
	var lines []string
	for _, problem := range r.Problems[:min(len(r.Problems), shown)] {
		lines = append(lines, problem.Message)
	}
	if len(r.Problems) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(r.Problems)-shown))
	}
	return strings.Join(lines, "\n")
}

// Refuse makes a Refusal of one problem.
func Refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Problems: []Problem{{Reason: reason, Message: fmt.Sprintf(format, args...)}}}
}
