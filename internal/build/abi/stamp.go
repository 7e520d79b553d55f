package abi

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"neuralis/internal/compiler/wasm"
	"neuralis/internal/diag"
)

const stampSection = "neuralis.stamp"

// A Stamp says what a module was built from. It holds no time and no absolute path.
type Stamp struct {
	Wire        int    `json:"wire"`
	Compiler    string `json:"compiler"`
	Fingerprint string `json:"fingerprint"` // the identity of the neuralis that built it
	// Inputs has the hash of each bundled file of the author's, by its path within the package.
	Inputs map[string]string `json:"inputs"`
	// Artifacts has the hash of each of the module's companions in dist/, by name.
	Artifacts map[string]string `json:"artifacts"`
	// Program is the hash of the bundle, and so stands for the dependencies and every setting.
	Program string `json:"program"`
	// Host is set if the host's builder made the module. Wire is then 0.
	Host *HostStamp `json:"host,omitempty"`
}

// A HostStamp says what the host's builder was, and what it was given.
type HostStamp struct {
	Kernel string `json:"kernel"` // its version
	// Files is Inputs for a folder that holds the portable source itself, as a deployed one does.
	Files map[string]string `json:"files"`
}

// Hash is the hash that a stamp holds of some text. A BOM and CRLF line ends, which a checkout may add, do not count.
func Hash(text []byte) string {
	text = bytes.TrimPrefix(text, []byte(diag.BOM))
	if bytes.IndexByte(text, '\r') >= 0 { // ReplaceAll always copies
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// ReadStamp gives a module's stamp, or false if it has none that can be read.
func ReadStamp(module []byte) (Stamp, bool) {
	var stamp Stamp
	payload, ok := wasm.CustomSection(module, stampSection)
	return stamp, ok && json.Unmarshal(payload, &stamp) == nil
}

// Apply returns the module with the stamp in place of any other. Like append, it may use the module's spare capacity.
func (s Stamp) Apply(module []byte) []byte {
	payload, _ := json.Marshal(s) // strings and numbers cannot fail
	return wasm.WithCustomSection(module, stampSection, payload)
}
