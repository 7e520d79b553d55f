package compiler

import (
	"strings"
	"testing"
)

func TestReachableGlobals(t *testing.T) {
	const all = "URL console fetch"
	globals := map[string]string{"URL": "", "console": "", "fetch": ""}
	for source, want := range map[string]string{
		`// URL` + "\n" + `throw "a bad URL", /fetch/`: "",
		`new URL(a); console.log()`:                    "URL console",
		`typeof fetch`:                                 "fetch",
		"`${fetch}`":                                   "fetch",
		`({ URL })`:                                    "URL",
		`class A { x = fetch; static { URL } m(a = console) {} }`:          all,
		`var URL = URL || fallback`:                                        "URL",
		`globalThis.URL; self?.["fetch"]`:                                  "URL fetch",
		`typeof globalThis; typeof self`:                                   "",
		`Function.prototype.call; x instanceof Function`:                   "",
		`function f() { var self = this; return self[key] }`:               "",
		`globalThis[name]`:                                                 all,
		`const root = globalThis`:                                          all,
		`globalThis.globalThis[name]`:                                      all,
		`Object.keys(global)`:                                              all,
		`function f() { return (0, eval)(text) }`:                          all,
		`new Function(text)`:                                               all,
		`Function.apply(null, texts)`:                                      all,
		`function f() { const { fetch: get } = this; return this["URL"] }`: "URL fetch",
		`class A { a = this; b() { this[c] } }; ({ d() { this[e] } })`:     "",
		`function f() {}; (() => this[name])()`:                            all,
		`let let let`:                                                      all,
	} {
		if got := strings.Join(reachableGlobals([]byte(source), globals), " "); got != want {
			t.Errorf("%s reaches %q, want %q", source, got, want)
		}
	}
}

func TestEveryGlobalIsInstalledWithItsOwnName(t *testing.T) {
	globals, err := guestGlobals()
	if err != nil {
		t.Fatal(err)
	}
	c := embedded{settings: settings{timeout: DefaultTimeout}}
	for name := range globals {
		source := `if (/\d$/.test(` + name + `.name)) throw "renamed by the bundler";`
		if _, err := c.Compile(t.Context(), Program{Source: []byte(source), Interface: []byte(`declare module "main" {}`)}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
