package layer

import (
	"strings"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/testenv"
)

func TestReachOfBasicGlobals(t *testing.T) {
	const all = "URL console fetch"
	basics := table{basic("", "URL"), basic("", "console"), basic("", "fetch")}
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
		if got := strings.Join(basics.reachedBy(t.Context(), []byte(source)), " "); got != want {
			t.Errorf("%s reaches %q, want %q", source, got, want)
		}
	}
}

func TestEveryGlobalIsInstalledWithItsOwnName(t *testing.T) {
	embedded, err := compiler.New(compiler.Embedded)
	testenv.Must(t, err)
	for _, feature := range webGlobals {
		for _, name := range feature.Globals {
			source := []byte(`if (/\d$/.test(` + name + `.name)) throw "renamed by the bundler";`)
			setup, err := ForLoneScript(t.Context(), source)
			if err == nil {
				_, err = embedded.Compile(t.Context(), compiler.Program{Source: source, Setup: setup, Interface: []byte(`declare module "main" {}`)})
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestTablesComeOnlyWhereALabelMayNeedThem(t *testing.T) {
	for source, want := range map[string]bool{
		`new TextDecoder; new TextDecoder("UTF-8", a); new util.TextDecoder(void 0); new TextDecoderStream("latin1")`: false,
		`typeof TextDecoder; a instanceof TextDecoder; if (self.TextDecoder) TextDecoder.prototype`:                   false,
		`var { TextDecoder: TextDecoder2 } = util; TextDecoder2 && a; TextDecoder2 ? a : b; self.TextDecoder = a`:     false,
		`new TextDecoder("sjis")`:              true,
		`new TextDecoder2(label)`:              true,
		`new self["TextDecoderStream"](label)`: true,
		`var Decoder = a || util.TextDecoder`:  true,
		`var Decoder = TextDecoder`:            true,
		`class A extends TextDecoder {}`:       true,
		`f({ TextDecoder })`:                   true,
	} {
		if got := len(table{legacyEncodings}.reachedBy(t.Context(), []byte(source))) > 0; got != want {
			t.Errorf("%s: got %t", source, got)
		}
	}
}
