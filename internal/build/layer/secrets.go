package layer

import (
	"bytes"

	"neuralis/internal/pinned"
)

// secretsModule is what guest/pdk/secrets.ts reads. No import can have this name.
const secretsModule = "#secrets"

var secrets = Feature{Name: secretsModule, File: "secrets/secrets.ts", Modules: []string{secretsModule}, Packages: []pinned.Package{pinned.NobleCiphers}}

// UsesSecrets reports whether a bundle calls a function of neuralis:secrets.
func UsesSecrets(bundle []byte) bool {
	return bytes.Contains(bundle, []byte(moduleExpression(secretsModule)))
}
