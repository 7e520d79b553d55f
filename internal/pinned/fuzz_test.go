package pinned

import (
	"bytes"
	"compress/gzip"
	"io"
	"testing"
)

func FuzzUnpack(f *testing.F) {
	files := Files{"index.js": []byte("one"), "lib/a.js": []byte("two")}
	pkg := Package{Keep: []string{"index.js", "lib/"}}
	pkg.Digest = pkg.digestOf(files)
	// The fuzzer changes the tar inside: gzip's checksum would stop most changes of the whole.
	stream, err := gzip.NewReader(bytes.NewReader(files.Pack()))
	if err != nil {
		f.Fatal(err)
	}
	original, _ := io.ReadAll(stream)
	f.Add(original)
	f.Fuzz(func(t *testing.T, tar []byte) {
		var tarball bytes.Buffer
		writer, _ := gzip.NewWriterLevel(&tarball, gzip.NoCompression)
		_, _ = writer.Write(tar)
		_ = writer.Close()
		got, err := pkg.Unpack(tarball.Bytes())
		if err != nil {
			if bytes.Equal(tar, original) {
				t.Fatal(err)
			}
			return
		}
		for name, content := range got {
			if wanted, ok := files[name]; !IsLicence(name) && (!ok || !bytes.Equal(content, wanted)) {
				t.Fatalf("%s is accepted with %q", name, content)
			}
		}
		if got["index.js"] == nil || got["lib/a.js"] == nil {
			t.Fatalf("a file is missing from %v", got)
		}
	})
}
