// Package archive writes and verifies signed archives, for packages and capabilities alike.
//
// An archive is a .tgz of manifest.json, manifest.sig and the files, below package/. The manifest
// lists each file's hash, and manifest.sig is the ed25519 signature of the manifest's bytes.
package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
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
