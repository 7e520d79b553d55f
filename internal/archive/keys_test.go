package archive

import (
	"crypto/ed25519"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/testenv"
)

func TestOpenSSLReadsOurKeys(t *testing.T) {
	dir := t.TempDir()
	public := must(CreateKeyPair(filepath.Join(dir, "a.key"), filepath.Join(dir, "a.pub")))
	if derived := run(t, dir, "openssl", "pkey", "-in", "a.key", "-pubout"); derived != testenv.Read(t, dir, "a.pub") {
		t.Errorf("OpenSSL derives %s", derived)
	}
	run(t, dir, "openssl", "pkey", "-pubin", "-in", "a.pub", "-outform", "DER", "-out", "a.der")
	if sum := strings.Fields(run(t, dir, "openssl", "sha256", "-r", "a.der"))[0]; "sha256:"+sum != Fingerprint(public) {
		t.Errorf("OpenSSL's fingerprint is %s, and ours %s", sum, Fingerprint(public))
	}
	if mode := must(os.Stat(filepath.Join(dir, "a.key"))).Mode().Perm(); mode != 0o600 {
		t.Errorf("the private key's mode is %o", mode)
	}
}

func TestWeReadOpenSSLsKeys(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "openssl", "genpkey", "-algorithm", "ed25519", "-out", "a.key")
	ring := testenv.Read(t, "testdata/test-only.pub") + run(t, dir, "openssl", "pkey", "-in", "a.key", "-pubout")
	testenv.Write(t, dir, map[string]string{"ring.pub": diag.BOM + strings.ReplaceAll(ring, "\n", "\r\n")})
	public := must(ReadPrivateKey(filepath.Join(dir, "a.key"))).Public().(ed25519.PublicKey)
	if keys := must(ReadPublicKeys(filepath.Join(dir, "ring.pub"))); len(keys) != 2 || !keys[1].Equal(public) {
		t.Errorf("got %x", keys)
	}
}

func TestATakenNameChangesNothing(t *testing.T) {
	for _, taken := range []string{"a.key", "a.pub"} {
		dir := testenv.Dir(t, map[string]string{taken: "mine"})
		_, err := CreateKeyPair(filepath.Join(dir, "a.key"), filepath.Join(dir, "a.pub"))
		if err == nil || testenv.Read(t, dir, taken) != "mine" || len(must(os.ReadDir(dir))) != 1 {
			t.Errorf("with %s taken: %v", taken, err)
		}
	}
}

func TestWrongKeysAreExplained(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"text": "hello"})
	run(t, dir, "openssl", "genpkey", "-algorithm", "x25519", "-out", "other.key")
	run(t, dir, "openssl", "pkey", "-in", "other.key", "-pubout", "-out", "other.pub")
	run(t, dir, "openssl", "genpkey", "-algorithm", "ed25519", "-aes128", "-pass", "pass:test", "-out", "locked.key")
	private := func(path string) error { _, err := ReadPrivateKey(path); return err }
	public := func(path string) error { _, err := ReadPublicKeys(path); return err }
	for want, err := range map[string]error{
		"not a key in PEM":          private(filepath.Join(dir, "text")),
		"not an ed25519 key":        private(filepath.Join(dir, "other.key")),
		"is encrypted":              private(filepath.Join(dir, "locked.key")),
		"holds no private key":      private("testdata/test-only.pub"),
		"holds a private key":       public("testdata/test-only.key"),
		"not an ed25519 public key": public(filepath.Join(dir, "other.pub")),
		"cannot read the key":       public(dir),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
