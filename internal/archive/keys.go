package archive

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/safewrite"
)

const (
	privateKeyLabel = "PRIVATE KEY" // PKCS #8
	publicKeyLabel  = "PUBLIC KEY"  // SubjectPublicKeyInfo
	maxKeyFileSize  = 1 << 20
)

// CreateKeyPair writes a new pair of keys, and makes their folder if need be. If either name is taken, nothing changes.
func CreateKeyPair(privatePath, publicPath string) (ed25519.PublicKey, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	privateDER, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(privatePath), 0o700); err != nil {
		return nil, err
	}
	if err := createPEM(privatePath, privateKeyLabel, privateDER, 0o600); err != nil {
		return nil, err
	}
	if err := createPEM(publicPath, publicKeyLabel, publicDER(public), 0o644); err != nil {
		return nil, errors.Join(err, os.Remove(privatePath))
	}
	return public, nil
}

func createPEM(path, label string, der []byte, perm fs.FileMode) error {
	err := safewrite.Create(path, pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}), perm)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and a key is never overwritten; choose another name", path)
	}
	return err
}

// Fingerprint names a key: the SHA-256 of its DER form, which OpenSSL can compute too.
func Fingerprint(key ed25519.PublicKey) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(publicDER(key)))
}

func publicDER(key ed25519.PublicKey) []byte {
	der, _ := x509.MarshalPKIXPublicKey(key) // fails only for a type of key that it does not know
	return der
}

func parsePublicDER(der []byte) (ed25519.PublicKey, bool) {
	parsed, _ := x509.ParsePKIXPublicKey(der)
	key, ok := parsed.(ed25519.PublicKey)
	return key, ok
}

// ReadPrivateKey reads a signing key from a PEM file.
func ReadPrivateKey(path string) (ed25519.PrivateKey, error) {
	blocks, err := readPEM(path)
	if err != nil {
		return nil, err
	}
	for _, block := range blocks {
		switch {
		case block.Type == "ENCRYPTED "+privateKeyLabel:
			return nil, fmt.Errorf("%s is encrypted; decrypt it with `openssl pkey -in FILE`", path)
		case strings.HasSuffix(block.Type, privateKeyLabel):
			parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
			if key, ok := parsed.(ed25519.PrivateKey); ok {
				return key, nil
			}
			return nil, fmt.Errorf("%s is not an ed25519 key in PKCS #8; make one with `neuralis keygen`", path)
		}
	}
	return nil, fmt.Errorf("%s holds no private key; signing takes the .key file, not the .pub one", path)
}

// ReadPublicKeys reads the keys to trust from PEM files, each of which may hold several.
func ReadPublicKeys(paths ...string) ([]ed25519.PublicKey, error) {
	var keys []ed25519.PublicKey
	for _, path := range paths {
		blocks, err := readPEM(path)
		if err != nil {
			return nil, err
		}
		for _, block := range blocks {
			if strings.HasSuffix(block.Type, privateKeyLabel) {
				return nil, fmt.Errorf("%s holds a private key; verifying takes the public key, the .pub file", path)
			}
			key, ok := parsePublicDER(block.Bytes)
			if !ok {
				return nil, fmt.Errorf("%s is not an ed25519 public key; ask the signer for the .pub file of `neuralis keygen`", path)
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// readPEM also reads a pipe, so that a key need not touch the disk.
func readPEM(path string) ([]*pem.Block, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the key: %w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxKeyFileSize))
	if err != nil {
		return nil, fmt.Errorf("cannot read the key: %w", err)
	}
	var blocks []*pem.Block
	for block, rest := pem.Decode(bytes.ReplaceAll(text, []byte(diag.BOM), nil)); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, block)
	}
	if len(blocks) == 0 {
		return nil, fmt.Errorf("%s is not a key in PEM; make a pair with `neuralis keygen`", path)
	}
	return blocks, nil
}
