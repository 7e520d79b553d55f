package archive

import (
	"fmt"
	"strings"
)

// A Reason says why an archive is refused. Scripts see these words.
type Reason string

// The reasons.
const (
	Damaged          Reason = "damaged"           // not a whole .tgz, or its manifest cannot be read
	TooLarge         Reason = "too-large"         // over MaxFiles or MaxSize
	UnsafeName       Reason = "unsafe-name"       // a name that could leave the folder
	NotAFile         Reason = "not-a-file"        // a link or a device
	Duplicate        Reason = "duplicate"         // one name twice
	Unsigned         Reason = "unsigned"          // no manifest or no signature
	UntrustedSigner  Reason = "untrusted-signer"  // well signed, by another key
	TamperedManifest Reason = "tampered-manifest" // the signature does not fit the manifest
	NewerFormat      Reason = "newer-format"      // written by a later release
	WrongKind        Reason = "wrong-kind"        // a capability where a package is expected, say
	Changed          Reason = "changed"           // a file differs from what was signed
	Added            Reason = "added"             // a file that was not signed
	Missing          Reason = "missing"           // a signed file that is not there
)

// A Problem is one thing wrong with an archive.
type Problem struct {
	Reason  Reason `json:"reason"`
	Path    string `json:"path,omitempty"` // of a changed, added or missing file
	Message string `json:"message"`
}

// A Refusal is the error when the archive or its contents are at fault. Any other error is the environment's.
type Refusal struct {
	Problems []Problem // at least one
}

func (r *Refusal) Error() string {
	const shown = 20
	var lines []string
	for _, problem := range r.Problems[:min(len(r.Problems), shown)] {
		lines = append(lines, problem.Message)
	}
	if len(r.Problems) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(r.Problems)-shown))
	}
	return strings.Join(lines, "\n")
}

// Refuse makes a Refusal of one problem.
func Refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Problems: []Problem{{Reason: reason, Message: fmt.Sprintf(format, args...)}}}
}
