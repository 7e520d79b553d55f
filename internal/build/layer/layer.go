// Package layer adds to a bundle, as plain JavaScript, every global that its code can reach, so that it has the same ones under any compiler.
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

	"neuralis/guest"
	"neuralis/internal/cache"
	"neuralis/internal/compiler"
)

const installFunction = "__installLayer"

// Add returns a script with the features that its code can reach. It may fetch pinned packages.
func Add(ctx context.Context, source []byte) ([]byte, error) {
	return table(Features).add(ctx, guest.FS, source)
}

// For returns the features that a bundle, whole or in stages, can reach. It may fetch pinned packages.
func For(ctx context.Context, scripts ...[]byte) (Statements, error) {
	return table(Features).statementsFor(ctx, guest.FS, scripts...)
}

type table []Feature

func (t table) add(ctx context.Context, files fs.FS, source []byte) ([]byte, error) {
	statements, err := t.statementsFor(ctx, files, source)
	return statements.AddTo(source), err
}

// Statements install some features.
type Statements []byte

// AddTo returns a strict script that runs them, and then the source. No code moves to another line:
// the layer is a function at the end, which the first line calls. More code may follow it.
func (s Statements) AddTo(source []byte, more ...[]byte) []byte {
	const start = `"use strict"; var ` + sharedGlobal + " = { modules: {} }; " + installFunction + "(); "
	return slices.Concat([]byte(start), source, []byte("\nfunction "+installFunction+"() {\n"), s, []byte("}\n"), slices.Concat(more...))
}

// Script returns a script that only runs them.
func (s Statements) Script() []byte {
	return fmt.Appendf(nil, "var %s = { modules: {} };\n(function () {\n\"use strict\";\n%s})();\n", sharedGlobal, s)
}

// CutCredits returns the comments that name the npm packages within, and the code.
func (s Statements) CutCredits() (credits []byte, code Statements) {
	for code = s; bytes.HasPrefix(code, []byte("//")); {
		_, code, _ = bytes.Cut(code, []byte("\n"))
	}
	return s[:len(s)-len(code)], code
}

// Through returns a statement that runs them as a script of their own. evaluated gives an expression for a script's last value.
func (s Statements) Through(evaluated func(script []byte) string) string {
	return fmt.Sprintf("var %s = %s;\n", sharedGlobal, evaluated(fmt.Appendf(nil, `"use strict";var %s={modules:{}};%s;%[1]s`, sharedGlobal, s)))
}

// ForLoneScript returns what must run before a script that was written for extism-js: the web globals that it can reach.
func ForLoneScript(ctx context.Context, source []byte) ([]byte, error) {
	features := table(webGlobals)
	if bytes.Contains(source, []byte(sharedGlobal)) {
		// A package's bundle has its own globals, also for the strings that it evaluates.
		source = bytes.ReplaceAll(source, []byte("(0, eval)(`"), []byte("(`"))
	} else {
		features = append(slices.Clip(features), urlPattern)
	}
	statements, err := features.statementsFor(ctx, guest.FS, source)
	return compiler.WithOwnBuiltins(statements), err
}

func (t table) statementsFor(ctx context.Context, files fs.FS, scripts ...[]byte) (Statements, error) {
	reached := t.reachedBy(ctx, scripts...)
	if files != guest.FS { // the identity of neuralis stands only for its own files
		return t.bundleWithBasics(ctx, files, reached)
	}
	return cache.Derive(ctx, "layer", fmt.Sprint(t.names(), reached), func() ([]byte, error) {
		return t.bundleWithBasics(ctx, files, reached)
	})
}

func (t table) bundleWithBasics(ctx context.Context, files fs.FS, names []string) ([]byte, error) {
	made, err := t.withBasics(ctx, files, names)
	return made.statements, err
}

// withBasics bundles the named features, and the basic ones that their own code names. Those run first.
func (t table) withBasics(ctx context.Context, files fs.FS, names []string) (bundled, error) {
	basics := slices.DeleteFunc(slices.Clone(t), func(f Feature) bool { return !f.Basic && !f.Always })
	forLayer := slices.DeleteFunc(slices.Clone(basics), func(f Feature) bool { return f.NotForLayer })
	for added := basics.among(names); ; {
		features, err := t.withNeeds(slices.Concat(added, names))
		if err != nil || len(features) == 0 {
			return bundled{}, err
		}
		made, err := features.bundle(ctx, files)
		if err != nil {
			return bundled{}, err
		}
		found := basics.mentionsIn(made.statements)
		found.AnyGlobal = false // the layer looks up none of these by a computed name
		all := basics.among(slices.Concat(added, forLayer.matching([][]byte{made.statements}, []mentions{found})))
		if len(all) == len(added) {
			return made, nil
		}
		added = all
	}
}

// names stand for the table in a key of the cache: within one build of neuralis, a name means one feature.
func (t table) names() (names []string) {
	for _, feature := range t {
		names = append(names, feature.Name)
	}
	return names
}

// among returns those of the names that the table has, in its order.
func (t table) among(names []string) (own []string) {
	for _, feature := range t {
		if slices.Contains(names, feature.Name) {
			own = append(own, feature.Name)
		}
	}
	return own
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
