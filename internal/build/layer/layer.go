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
	script, err := t.statementsFor(ctx, files, source)
	if err != nil || script == nil {
		return source, err
	}
	return fmt.Appendf(nil, "%s(); %s\nfunction %[1]s() {\n\"use strict\";\n%[3]s}\n", installFunction, source, script), nil
}

// ForLoneScript gives what must run before a script that was written for extism-js: the one feature
// that extism-js has and our compiler lacks, if the script can reach it. Otherwise it gives nil.
func ForLoneScript(ctx context.Context, source []byte) ([]byte, Shortfall, error) {
	if bytes.Contains(source, []byte(sharedGlobal)) {
		return nil, Shortfall{}, nil // it is a package's bundle, and has its layer
	}
	builtIn := slices.DeleteFunc(slices.Clone(Features), func(f Feature) bool { return f.Name != "URLPattern" })
	script, shortfall, err := table(builtIn).orWithoutDispensable(ctx, source, func(t table) ([]byte, error) { return t.statementsFor(ctx, guest.FS, source) })
	if script == nil {
		return nil, shortfall, err
	}
	return fmt.Appendf(nil, "(function () {\n\"use strict\";\n%s})();\n", script), shortfall, nil
}

// statementsFor gives nil for a source that reaches nothing.
func (t table) statementsFor(ctx context.Context, files fs.FS, source []byte) ([]byte, error) {
	features, err := t.withNeeds(t.reachedBy(source))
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
