package kernel

import (
	"fmt"
	"slices"

	"neuralis/internal/diag"
)

// Trust is the tier that the host assigns to a package. Larger is more trusted. It is a flag value.
type Trust uint8

// The tiers.
const (
	// Declared asks Load for the tier that the manifest declares, else Untrusted. A loaded package never has it.
	Declared Trust = iota
	Untrusted
	Trusted
	FirstParty
)

// TrustNames lists the tiers, lowest first.
var TrustNames = []string{"untrusted", "trusted", "first-party"}

// parseTrust reads a tier's name, and returns Declared for any other. "native" is the host's newer word for "first-party".
func parseTrust(name string) Trust {
	if name == "native" {
		return FirstParty
	}
	return Trust(slices.Index(TrustNames, name) + 1)
}

func (t Trust) String() string {
	if t == Declared {
		return ""
	}
	return TrustNames[t-Untrusted]
}

// MarshalText writes the tier's name.
func (t Trust) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Type names the flag's value in help.
func (t *Trust) Type() string { return "tier" }

// Set takes the flag's value.
func (t *Trust) Set(name string) error {
	trust := parseTrust(name)
	if trust == Declared {
		return fmt.Errorf("%suse %s", diag.DidYouMean(name, TrustNames), diag.OneOf(TrustNames))
	}
	*t = trust
	return nil
}
