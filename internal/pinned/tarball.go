package pinned

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// maxUnpacked is the limit, in bytes, on all that a tarball holds.
const maxUnpacked = 256 << 20

// Unpack gives the kept files of the package's tarball, and checks their hash.
func (p Package) Unpack(tarball []byte) (Files, error) {
	files, err := p.read(tarball)
	if err != nil {
		return nil, err
	}
	return files, p.Check(files)
}

func (p Package) read(tarball []byte) (Files, error) {
	stream, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return nil, fmt.Errorf("the tarball is damaged: %w", err)
	}
	files := Files{}
	archive := tar.NewReader(io.LimitReader(stream, maxUnpacked))
	for {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err == nil && entry.Typeflag == tar.TypeReg {
			if _, name, _ := strings.Cut(entry.Name, "/"); p.uses(name) || IsLicence(name) {
				files[name], err = io.ReadAll(archive)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("the tarball is damaged: %w", err)
		}
	}
}

// Pack is the reverse of Unpack. It does not compress: every build reads the engine, and inflating it would be slow.
func (f Files) Pack() []byte { return f.pack(gzip.NoCompression) }

// Compress is Pack for a large package that is unpacked only once.
func (f Files) Compress() []byte { return f.pack(gzip.BestSpeed) }

func (f Files) pack(level int) []byte {
	// Nothing here can fail: the level is valid, the sizes are right, and the writes go to memory.
	var packed bytes.Buffer
	stream, _ := gzip.NewWriterLevel(&packed, level)
	archive := tar.NewWriter(stream)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		_ = archive.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(f[name]))})
		_, _ = archive.Write(f[name])
	}
	_, _ = archive.Close(), stream.Close()
	return packed.Bytes()
}
