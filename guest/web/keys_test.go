package web_test

import (
	"bytes"
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

const exchanged = "A message of more than two blocks, in any script: 語"

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

var testKeys = sync.OnceValue(func() map[string]crypto.Signer {
	return map[string]crypto.Signer{
		"rsa":     must(rsa.GenerateKey(rand.Reader, 2048)),
		"rsa1025": must(rsa.GenerateKey(rand.Reader, 1025)), // PSS pads to one byte less than the signature
		"P-256":   must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)),
		"P-384":   must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader)),
		"P-521":   must(ecdsa.GenerateKey(elliptic.P521(), rand.Reader)),
		"ed25519": ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize]),
	}
})

var keysAsPEM = sync.OnceValue(func() map[string]map[string]string {
	encode := func(label string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
	}
	all := map[string]map[string]string{}
	for name, key := range testKeys() {
		all[name] = map[string]string{
			"pkcs8":       encode("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))),
			"spki":        encode("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(key.Public()))),
			"certificate": encode("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key))),
		}
		switch key := key.(type) {
		case *rsa.PrivateKey:
			all[name]["traditional"] = encode("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))
		case *ecdsa.PrivateKey:
			all[name]["traditional"] = encode("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(key)))
		}
	}
	return all
})

// withKeys bundles source, whose imports are relative to testdata/keys, after the constants that those programs read.
func withKeys(t *testing.T, source string, cases []exchange, forGuest bool) []byte {
	t.Helper()
	constants := fmt.Appendf(nil, "const KEYS = %s, CASES = %s, MESSAGE = %q;\n", must(json.Marshal(keysAsPEM())), must(json.Marshal(cases)), exchanged)
	return append(constants, bundleModules(t, filepath.Join(testenv.Root(), "guest", "web", "testdata", "keys"), source, forGuest)...)
}

func TestSlowKeysAndCiphersAreSameAsNode(t *testing.T) {
	const source = `export const formats = async () => (await import('./formats.js')).finish(), ciphers = async () => (await import('./ciphers.js')).finish();`
	sameAsNode(t, withKeys(t, source, nil, true), withKeys(t, source, nil, false), []string{"formats", "ciphers"})
}

// An exchange is one way to sign or encrypt, by Web Crypto's names.
type exchange struct {
	Name, Key, Hash string
	Secret, IV      []byte
	Made            [][]byte // by others
}

// inGo returns Go's own signature or ciphertext, and its check of another's.
func (e exchange) inGo() (made []byte, accepts func([]byte) bool) {
	message := []byte(exchanged)
	hash := map[string]crypto.Hash{"SHA-1": crypto.SHA1, "SHA-256": crypto.SHA256, "SHA-384": crypto.SHA384, "SHA-512": crypto.SHA512}[e.Hash]
	var digest []byte
	if hash != 0 {
		running := hash.New()
		running.Write(message)
		digest = running.Sum(nil)
	}
	switch key := testKeys()[e.Key].(type) {
	case *rsa.PrivateKey:
		if pss := (&rsa.PSSOptions{SaltLength: 20}); e.Name == "RSA-PSS" {
			return must(rsa.SignPSS(rand.Reader, key, hash, digest, pss)), func(b []byte) bool { return rsa.VerifyPSS(&key.PublicKey, hash, digest, b, pss) == nil }
		}
		return must(key.Sign(nil, digest, hash)), func(b []byte) bool { return rsa.VerifyPKCS1v15(&key.PublicKey, hash, digest, b) == nil }
	case *ecdsa.PrivateKey:
		r, s, _ := ecdsa.Sign(rand.Reader, key, digest)
		if other := new(big.Int).Sub(key.Params().N, s); other.Cmp(s) > 0 {
			s = other // as valid, and some libraries refuse the higher one
		}
		size := key.Params().BitSize / 8
		return slices.Concat(r.FillBytes(make([]byte, size)), s.FillBytes(make([]byte, size))), func(b []byte) bool {
			return ecdsa.Verify(&key.PublicKey, digest, new(big.Int).SetBytes(b[:size]), new(big.Int).SetBytes(b[size:]))
		}
	case ed25519.PrivateKey:
		return ed25519.Sign(key, message), func(b []byte) bool { return ed25519.Verify(key.Public().(ed25519.PublicKey), message, b) }
	}
	block := must(aes.NewCipher(e.Secret))
	if e.Name == "AES-GCM" {
		made = must(cipher.NewGCMWithNonceSize(block, len(e.IV))).Seal(nil, e.IV, message, []byte("header"))
	} else {
		padding := aes.BlockSize - len(message)%aes.BlockSize
		made = slices.Concat(message, bytes.Repeat([]byte{byte(padding)}, padding))
		cipher.NewCBCEncrypter(block, e.IV).CryptBlocks(made, made)
	}
	return made, func(b []byte) bool { return bytes.Equal(b, made) }
}

func TestSlowSignaturesAndCiphersWorkWithNodeAndGo(t *testing.T) {
	random := []byte(rand.Text() + rand.Text())
	cases := []exchange{
		{Name: "RSA-PSS", Key: "rsa", Hash: "SHA-256"},
		{Name: "RSA-PSS", Key: "rsa1025", Hash: "SHA-512"},
		{Name: "RSASSA-PKCS1-v1_5", Key: "rsa", Hash: "SHA-256"},
		{Name: "RSASSA-PKCS1-v1_5", Key: "rsa1025", Hash: "SHA-1"},
		{Name: "RSASSA-PKCS1-v1_5", Key: "rsa1025", Hash: "SHA-384"},
		{Name: "RSASSA-PKCS1-v1_5", Key: "rsa1025", Hash: "SHA-512"},
		{Name: "ECDSA", Key: "P-256", Hash: "SHA-256"},
		{Name: "ECDSA", Key: "P-256", Hash: "SHA-512"},
		{Name: "ECDSA", Key: "P-384", Hash: "SHA-384"},
		{Name: "Ed25519", Key: "ed25519"},
		{Name: "AES-GCM", Secret: random[:32], IV: random[32:44]},
		{Name: "AES-GCM", Secret: random[:24], IV: random[32:48]},
		{Name: "AES-CBC", Secret: random[:16], IV: random[32:48]},
		{Name: "AES-CBC", Secret: random[:32], IV: random[32:48]},
	}
	// withMade returns the cases with what a run of make printed.
	withMade := func(lines []string) []exchange {
		filled := slices.Clone(cases)
		for i := range filled {
			filled[i].Made = nil
			for text := range strings.FieldsSeq(lines[i]) {
				filled[i].Made = append(filled[i].Made, must(base64.StdEncoding.DecodeString(text)))
			}
		}
		return filled
	}
	const source = `export * from './exchange.js';`
	theirs := withMade(runInNode(t, withKeys(t, source, cases, false), "make"))
	var want []string
	for i, each := range cases {
		made, _ := each.inGo()
		theirs[i].Made = append(theirs[i].Made, made)
		want = append(want, fmt.Sprint(each.Name, " ", each.Key, " ", each.Hash, " true,false,true,false"))
	}
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		guest := guesttest.Open(t, with, withKeys(t, source, theirs, true))
		compareLines(t, guest.Lines(t, "check"), want)
		ours := withMade(guest.Lines(t, "make"))
		compareLines(t, runInNode(t, withKeys(t, source, ours, false), "check"), want)
		for _, each := range ours {
			if _, accepts := each.inGo(); !accepts(each.Made[0]) || !accepts(each.Made[1]) {
				t.Errorf("Go refuses %s %s %s: %x", each.Name, each.Key, each.Hash, each.Made)
			}
		}
	})
}

func TestCryptographyThatIsLackingFailsByName(t *testing.T) {
	for source, want := range map[string][]string{
		`export { finish as run } from './refusals.js';`: {
			"Generating an RSA key", "Generating an RSA key", "x25519", `"P-521"`, `"RSA-OAEP"`, "passphrase", "passphrase", "line breaks", `"sha3-256"`,
			"padding 3", "context", `"aes-128-ctr"`, "at least 8 bytes", "pipe", "public", "The curve P-521",
		},
		// The build cannot see these.
		`import all from 'node:crypto';
		export async function run() {
			for (const name of ['Sign', 'Cipheriv']) try { all['create' + name](); } catch (error) { console.log(error.message); }
			for (const mode of ['GCM']) await crypto.subtle.generateKey({ name: 'AES-' + mode }).catch((error) => console.log(error.message));
		}`: {"crypto.createSign is not in this module", "crypto.createCipheriv is not in this module", `has no "AES-GCM" in this module`},
	} {
		got := guesttest.Open(t, embedded(t), withKeys(t, source, nil, true)).Lines(t, "run")
		if !slices.EqualFunc(got, want, strings.Contains) {
			t.Errorf("want lines with %q, got:\n%s", want, strings.Join(got, "\n"))
		}
	}
}
