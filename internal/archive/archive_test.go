package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

func sample() Contents {
	return Contents{Kind: "package", Metadata: json.RawMessage(`{"id":"demo"}`), Files: []File{
		{Path: "docs/" + strings.Repeat("long/", 30) + "語.md", Data: []byte("# 語\n")},
		{Path: "empty", Data: []byte{}},
		{Path: "manifest.json", Data: []byte(`{"mine": true}`)},
		{Path: "scripts/run.sh", Data: []byte("#!/bin/sh\n"), Executable: true},
	}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testKey() ed25519.PrivateKey { return must(ReadPrivateKey("testdata/test-only.key")) }

func trustTestKey() []ed25519.PublicKey { return must(ReadPublicKeys("testdata/test-only.pub")) }

func written(t testing.TB, contents Contents, key ed25519.PrivateKey) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, contents, key); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	testenv.Need(t, args[0])
	command := exec.Command(args[0], args[1:]...)
	command.Dir = dir
	command.Env = append(command.Environ(), "COPYFILE_DISABLE=1") // or macOS's tar adds ._ files
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func expectReasons(t *testing.T, err error, want ...Reason) {
	t.Helper()
	var got []Reason
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		for _, problem := range refusal.Problems {
			got = append(got, problem.Reason)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}

func TestFirstFormatStillOpens(t *testing.T) {
	verified := must(VerifyFile("testdata/format-1.tgz", "package", trustTestKey()))
	if !reflect.DeepEqual(verified.Files, sample().Files) || !strings.Contains(string(verified.Metadata), `"demo"`) {
		t.Errorf("got %+v", verified)
	}
}

func TestAFileComesFirstAndEitherOrderCountsAsSigned(t *testing.T) {
	current := written(t, sample(), testKey())
	if first := must(readEntries(bytes.NewReader(current)))[0].Path; !strings.HasPrefix(first, "package/") {
		t.Errorf("the first entry is %s", first)
	}
	unsigned := headersOnly(tar.Header{Name: "package/a"}, tar.Header{Name: "package/b"}, tar.Header{Name: "package/c"})
	if !IsSigned(bytes.NewReader(current)) || !IsSigned(strings.NewReader(testenv.Read(t, "testdata/format-1.tgz"))) || IsSigned(bytes.NewReader(unsigned)) {
		t.Error("IsSigned is wrong")
	}
}

func TestOrderOfFilesDoesNotChangeTheBytes(t *testing.T) {
	reversed := sample()
	slices.Reverse(reversed.Files)
	if !bytes.Equal(written(t, sample(), testKey()), written(t, reversed, testKey())) {
		t.Error("the archives differ")
	}
}

func TestAnyTrustedKeyWillDo(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	verified := must(Verify(bytes.NewReader(written(t, sample(), private)), "package", append(trustTestKey(), public)))
	if verified.Signer != Fingerprint(public) {
		t.Errorf("the signer is %s", verified.Signer)
	}
}

func TestTarAndOpenSSLAgree(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a.tgz": string(written(t, sample(), testKey())), "out/package/empty": ""})
	if warnings := run(t, dir, "tar", "-xzf", "a.tgz", "-C", "out"); warnings != "" {
		t.Errorf("tar warns: %s", warnings)
	}
	run(t, dir, "openssl", "pkeyutl", "-verify", "-rawin", "-pubin", "-inkey", must(filepath.Abs("testdata/test-only.pub")),
		"-in", "out/manifest.json", "-sigfile", "out/manifest.sig")
	run(t, dir, "tar", "-czf", "b.tgz", "-C", "out", ".")
	if again := must(VerifyFile(filepath.Join(dir, "b.tgz"), "package", trustTestKey())); !reflect.DeepEqual(again.Files, sample().Files) {
		t.Errorf("after tar packed it again: %+v", again.Files)
	}
}

func TestRefusals(t *testing.T) {
	_, stranger, _ := ed25519.GenerateKey(nil)
	good := written(t, sample(), testKey())
	edited := func(edit func(entries []File) []File) []byte {
		var out bytes.Buffer
		e := must(readEntries(bytes.NewReader(good)))
		e[0], e[1], e[2] = e[1], e[2], e[0] // the manifest, the signature, and then the files
		if err := writeEntries(&out, edit(e)); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	without := func(i int) []byte { return edited(func(e []File) []File { return slices.Delete(e, i, i+1) }) }
	with := func(name string) []byte {
		return edited(func(e []File) []File { return append(e, File{Path: name}) })
	}
	signedAgain := func(old, replacement string) []byte {
		return edited(func(e []File) []File {
			e[0].Data = bytes.Replace(e[0].Data, []byte(old), []byte(replacement), 1)
			e[1].Data = ed25519.Sign(testKey(), e[0].Data)
			return e
		})
	}
	cases := []struct {
		name    string
		archive []byte
		want    []Reason
	}{
		{"no manifest", without(0), []Reason{Unsigned}},
		{"no signature", without(1), []Reason{Unsigned}},
		{"another key", written(t, sample(), stranger), []Reason{UntrustedSigner}},
		{"edited manifest", edited(func(e []File) []File { e[0].Data[4]++; return e }), []Reason{TamperedManifest}},
		{"short signature", edited(func(e []File) []File { e[1].Data = e[1].Data[:9]; return e }), []Reason{TamperedManifest}},
		{"one byte", edited(func(e []File) []File { e[2].Data[0]++; return e }), []Reason{Changed}},
		{"run bit", edited(func(e []File) []File { e[2].Executable = true; return e }), []Reason{Changed}},
		{"renamed", edited(func(e []File) []File { e[3].Path = "package/other"; return e }), []Reason{Missing, Added}},
		{"added beside the manifest", with("notes.txt"), []Reason{Added}},
		{"second file", with("./package/empty"), []Reason{Duplicate}},
		{"second manifest", with("manifest.json"), []Reason{Duplicate}},
		{"file as folder", with("package/empty/a"), []Reason{Duplicate}},
		{"parent", with("package/../../a"), []Reason{UnsafeName}},
		{"absolute", with("/a"), []Reason{UnsafeName}},
		{"backslash", with(`package/..\a`), []Reason{UnsafeName}},
		{"signed outside the folder", signedAgain("package/empty", "empty"), []Reason{UnsafeName}},
		{"symbolic link", headersOnly(tar.Header{Name: "package/a", Typeflag: tar.TypeSymlink, Linkname: "b"}), []Reason{NotAFile}},
		{"hard link", headersOnly(tar.Header{Name: "package/a", Typeflag: tar.TypeLink, Linkname: "b"}), []Reason{NotAFile}},
		{"pipe", headersOnly(tar.Header{Name: "package/a", Typeflag: tar.TypeFifo}), []Reason{NotAFile}},
		{"set-user-id", headersOnly(tar.Header{Name: "package/a", Mode: 0o4755}), []Reason{NotAFile}},
		{"too many bytes", headersOnly(tar.Header{Name: "package/a", Size: MaxSize + 1}), []Reason{TooLarge}},
		{"huge manifest", headersOnly(tar.Header{Name: manifestName, Size: maxManifestSize + 1}), []Reason{TooLarge}},
		{"too many files", headersOnly(slices.Repeat([]tar.Header{{Name: manifestName}}, MaxFiles+3)...), []Reason{TooLarge}},
		{"newer format", signedAgain(`"formatVersion": 1`, `"formatVersion": 2, "files": {}`), []Reason{NewerFormat}},
		{"another kind", signedAgain(`"package"`, `"capabilities"`), []Reason{WrongKind}},
		{"a second archive behind", slices.Concat(good, good), []Reason{Added}},
		{"cut short", good[:len(good)-4], []Reason{Damaged}},
		{"empty", nil, []Reason{Damaged}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := Verify(bytes.NewReader(c.archive), "package", trustTestKey())
			expectReasons(t, err, c.want...)
		})
	}
}

func headersOnly(headers ...tar.Header) []byte {
	var out bytes.Buffer
	compressed := must(gzip.NewWriterLevel(&out, gzip.BestSpeed))
	tape := tar.NewWriter(compressed)
	for _, header := range headers {
		must(0, tape.WriteHeader(&header))
	}
	must(0, compressed.Close())
	return out.Bytes()
}

func TestWriteRefusesWhatVerifyWould(t *testing.T) {
	var many []File
	for i := range MaxFiles + 1 {
		many = append(many, File{Path: fmt.Sprint(i)})
	}
	for reason, files := range map[Reason][]File{UnsafeName: {{Path: "../a"}}, Duplicate: {{Path: "a"}, {Path: "a"}}, TooLarge: many} {
		expectReasons(t, Write(io.Discard, Contents{Files: files}, testKey()), reason)
	}
}

func TestExtractKeepsRunBits(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	must(0, must(VerifyFile("testdata/format-1.tgz", "package", trustTestKey())).Extract(t.Context(), dir))
	for _, file := range sample().Files {
		executable := must(os.Stat(filepath.Join(dir, file.Path))).Mode()&0o100 != 0
		if testenv.Read(t, dir, file.Path) != string(file.Data) || executable != file.Executable {
			t.Errorf("%s differs", file.Path)
		}
	}
}

// FuzzVerify changes the tar stream, since gzip's checksum would stop a change to the compressed one.
func FuzzVerify(f *testing.F) {
	f.Add(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(written(f, sample(), testKey())))))))
	trusted := trustTestKey()
	f.Fuzz(func(t *testing.T, tape []byte) {
		var archive bytes.Buffer
		compressed := must(gzip.NewWriterLevel(&archive, gzip.NoCompression))
		must(compressed.Write(tape))
		must(0, compressed.Close())
		unverified, _ := ReadUnverified(bytes.NewReader(archive.Bytes()))
		for _, file := range unverified {
			if !fs.ValidPath(file.Path) {
				t.Errorf("read the name %q", file.Path)
			}
		}
		if verified, err := Verify(&archive, "package", trusted); err == nil && !reflect.DeepEqual(verified.Files, sample().Files) {
			t.Errorf("accepted other files: %+v", verified.Files)
		}
	})
}
