package secret

// This file is the sandbox's half of the stored form of a secret. guest/layer/secrets/store.ts is the guest's.

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/crypto/chacha20poly1305"
)

// The folders of ctx.data that hold sealed values and their keys. SealedFolder also starts the pattern of a secret's routes.
const (
	SealedFolder = "secrets"
	KeyFolder    = "secret-keys"
)

// NameRule says what IsName accepts.
const NameRule = "up to 64 capitals, digits and _, with no digit first"

// Advice is the hint for a key that lies anywhere else.
const Advice = "keep a key in a secret (`neuralis add secret NAME`)"

const sealedVersion = 1

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z_][A-Z0-9_]{0,63}$`) })

// IsName reports whether a text can name a secret.
func IsName(name string) bool { return namePattern().MatchString(name) }

// NameOfFile returns the secret that a path of ctx.data holds for some project, or "".
func NameOfFile(file string) string {
	if ok, _ := path.Match(SealedFolder+"/*/*.json", file); !ok {
		return ""
	}
	return strings.TrimSuffix(path.Base(file), ".json")
}

var escapedInFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9-]+`) })

// FileOf returns the path of ctx.data that holds a project's secret.
func FileOf(project, name string) string {
	folder := escapedInFolder().ReplaceAllStringFunc(project, func(run string) string { return "_" + hex.EncodeToString([]byte(run)) + "_" })
	return SealedFolder + "/" + folder + "/" + name + ".json"
}

// IsErased reports whether the content of a secret's file says that its value was removed.
func IsErased(content string) bool { return parseStored(content).Deleted }

// NameOfRoute returns the secret that a route's path or pattern sets, or "".
func NameOfRoute(segments []string) string {
	if len(segments) == 2 && segments[0] == SealedFolder && IsName(segments[1]) {
		return segments[1]
	}
	return ""
}

// stored is either of a secret's two files. Its texts are hexadecimal.
type stored struct {
	Version int    `json:"version"`
	KeyFile string `json:"keyFile,omitempty"`
	Nonce   string `json:"nonce,omitempty"`
	Sealed  string `json:"sealed,omitempty"`
	Key     string `json:"key,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
}

func (s stored) text() string {
	text, _ := json.Marshal(s) // it holds only strings and a number
	return string(text) + "\n"
}

func (s stored) keyPath() string { return KeyFolder + "/" + s.KeyFile + ".json" }

func parseStored(text string) (s stored) {
	_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &s) // the guest reports a damaged file
	return s
}

func randomBytes(length int) []byte {
	bytes := make([]byte, length)
	rand.Read(bytes)
	return bytes
}

// Seal returns the two files, by path, that hold a value at the path file.
func Seal(file, value string) map[string]string {
	key, nonce := randomBytes(chacha20poly1305.KeySize), randomBytes(chacha20poly1305.NonceSizeX)
	cipher, _ := chacha20poly1305.NewX(key) // the key has the right size
	sealed := stored{
		Version: sealedVersion, KeyFile: hex.EncodeToString(randomBytes(16)), Nonce: hex.EncodeToString(nonce),
		Sealed: hex.EncodeToString(cipher.Seal(nil, nonce, []byte(value), []byte(file))),
	}
	return map[string]string{file: sealed.text(), sealed.keyPath(): stored{Version: sealedVersion, Key: hex.EncodeToString(key)}.text()}
}

// Unseal returns the value in the content of a file, and its key. They are "" where they cannot be had.
func Unseal(file, content string, read func(path string) (string, error)) (value, key string) {
	sealed := parseStored(content)
	keyFile, _ := read(sealed.keyPath())
	key = parseStored(keyFile).Key
	// Text that is not hexadecimal gives too few bytes, which the checks below refuse.
	keyBytes, _ := hex.DecodeString(key)
	nonce, _ := hex.DecodeString(sealed.Nonce)
	box, _ := hex.DecodeString(sealed.Sealed)
	cipher, err := chacha20poly1305.NewX(keyBytes)
	if err != nil || len(nonce) != cipher.NonceSize() {
		return "", key
	}
	plain, _ := cipher.Open(nil, nonce, box, []byte(file))
	return string(plain), key
}
