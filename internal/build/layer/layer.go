// Package layer adds to a bundle, as plain JavaScript, what its code expects and a sandbox lacks.
//
// The layer is bundled apart from the package, so that bundling the package needs no pinned
// package, and so that one cache entry serves every build that reaches the same features.
package layer

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"neuralis/guest"
	"neuralis/internal/files/cachedir"
)

const installFunction = "__installLayer"

// Add gives a script or an ES module with the features that its code can reach. No code moves to another line:
// the layer is a function at the end, which the first line calls. It may fetch pinned packages.
func Add(ctx context.Context, source []byte) ([]byte, error) {
	return table(Features).add(ctx, guest.FS, source)
}

type table []Feature

func (t table) add(ctx context.Context, files fs.FS, source []byte) ([]byte, error) {
	statements, err := t.statementsFor(ctx, files, source)
	return statements.AddTo(source), err
}

// Statements install some features. They are nil if there are none.
type Statements []byte

// AddTo returns a script that runs them, and then the source.
func (s Statements) AddTo(source []byte) []byte {
	if s == nil {
		return source
	}
	return slices.Concat([]byte(installFunction+"(); "), source, []byte("\nfunction "+installFunction+"() {\n\"use strict\";\n"), s, []byte("}\n"))
}

// Script returns a script that only runs them, or nil.
func (s Statements) Script() []byte {
	if s == nil {
		return nil
	}
	return fmt.Appendf(nil, "(function () {\n\"use strict\";\n%s})();\n", s)
}

// ForLoneScript gives what must run before a script that was written for extism-js: the one feature
// that extism-js has and our compiler lacks, if the script can reach it. Otherwise it gives nil.
func ForLoneScript(ctx context.Context, source []byte) ([]byte, Shortfall, error) {
	if bytes.Contains(source, []byte(sharedGlobal)) {
		return nil, Shortfall{}, nil // it is a package's bundle, and has its layer
	}
	builtIn := slices.DeleteFunc(slices.Clone(Features), func(f Feature) bool { return f.Name != "URLPattern" })
	statements, shortfall, err := table(builtIn).available(ctx, source)
	return statements.Script(), shortfall, err
}

// statementsFor gives nil for scripts that reach nothing.
func (t table) statementsFor(ctx context.Context, files fs.FS, scripts ...[]byte) (Statements, error) {
	features, err := t.withNeeds(t.reachedBy(scripts...))
	if err != nil || len(features) == 0 {
		return nil, err
	}
	return cachedir.Derive("layer", fmt.Sprint(exactKey(files), features), func() ([]byte, error) {
		return features.bundle(ctx, files)
	})
}

// withNeeds gives the named features and all that they need, each after its needs.
func (t table) withNeeds(names []string) (table, error) {
	var ordered table
	seen := map[string]bool{}
	var visit func(names []string) error
	visit = func(names []string) error {
		for _, name := range names {
			i := slices.IndexFunc(t, func(f Feature) bool { return f.Name == name })
			if i < 0 {
				return fmt.Errorf("the runtime layer has no feature %q", name)
			} else if seen[name] {
				continue
			}
			seen[name] = true
			if err := visit(t[i].Needs); err != nil {
				return err
			}
			ordered = append(ordered, t[i])
		}
		return nil
	}
	err := visit(names)
	return ordered, err
}

// Fingerprint hashes all that decides what Add adds to a given source. It needs no pinned package.
var Fingerprint = sync.OnceValue(func() string {
	var digests []string
	for _, feature := range Features {
		for _, pkg := range feature.Packages {
			digests = append(digests, pkg.Digest)
		}
	}
	return cachedir.Key(fmt.Append(nil, Features, digests), codeDigest(guest.FS))
})
