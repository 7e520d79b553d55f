package archive

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/ed25519"
	"errors"
	"io"
	"slices"
	"time"

	"neuralis/internal/diag"
)

// entryTime is every entry's time: 1 January 2000. Zero would make GNU tar warn.
const entryTime = 946684800

// Write signs the contents and writes the archive. The same contents and key give the same bytes.
// Contents that Verify would refuse give a *Refusal, before anything is written.
func Write(out io.Writer, contents Contents, key ed25519.PrivateKey) error {
	entries, err := entriesOf(contents.Files)
	if err != nil {
		return err
	}
	described := manifest{
		FormatVersion: formatVersion,
		Kind:          contents.Kind,
		Metadata:      contents.Metadata,
		Signer:        publicDER(key.Public().(ed25519.PublicKey)),
		Files:         make([]record, len(entries)),
	}
	for i, entry := range entries {
		described.Files[i] = recordOf(entry)
	}
	var text bytes.Buffer
	if err := diag.WriteJSON(&text, described); err != nil {
		return err
	}
	if text.Len() > maxManifestSize {
		return manifestTooLarge()
	}
	// npm and the host's installer look for the package in the folder of the first entry.
	return writeEntries(out, slices.Insert(entries, min(1, len(entries)),
		File{Path: manifestName, Data: text.Bytes()},
		File{Path: signatureName, Data: ed25519.Sign(key, text.Bytes())},
	))
}

// entriesOf gives the files under their names in the archive, in order.
func entriesOf(files []File) ([]File, error) {
	entries := slices.Clone(files)
	var size int64
	for i := range entries {
		entries[i].Path = filesFolder + entries[i].Path
		if err := checkName(entries[i].Path); err != nil {
			return nil, err
		}
		size += int64(len(entries[i].Data))
	}
	slices.SortFunc(entries, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return entries, cmp.Or(CheckLimits(len(entries), size), checkDistinct(entries))
}

func writeEntries(out io.Writer, entries []File) error {
	compressed := gzip.NewWriter(out)
	tape := tar.NewWriter(compressed)
	for _, entry := range entries {
		header := tar.Header{Name: entry.Path, Size: int64(len(entry.Data)), Mode: int64(entry.Mode()), ModTime: time.Unix(entryTime, 0)}
		if err := tape.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := tape.Write(entry.Data); err != nil {
			return err
		}
	}
	return errors.Join(tape.Close(), compressed.Close())
}

func manifestTooLarge() error {
	return Refuse(TooLarge, "the archive's manifest is too large: the limit is %s", diag.Size(maxManifestSize))
}
