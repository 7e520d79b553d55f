package compiler

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

const wideInterface = "\ufeff" + `/// <reference types="@extism/js-pdk" />
import type { Other } from "./other";
type Unused = { declare: "module" };
declare module "*.css";
declare global { interface Window { a(): string } }
declare module 'main' {
  // export function commented(): I32;
  export function greet(): I32
  /* } */ export declare function mix(a: i32, b?: PTR, c: F32,): F64;
  export function 語();
  export function delete(): void;
}
declare module "extism:host" {
  export interface helper { no(): I32 } interface user { read(key: I64): ptr, tell(): void; arrow: (x: F64) => F32 }
  interface extra { later(): I32 }
}
declare module "acme" { type A = I32; interface db { read(): void; join(a: PTR, b: I64): PTR } }`

func TestInterfaceIsReadAsExtismJSDoes(t *testing.T) {
	declared, err := parseInterface([]byte(strings.ReplaceAll(wideInterface, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, d := range append(declared.exports, declared.host...) {
		fmt.Fprintf(&got, "%d %s %s %v\n", d.line, d.namespace, d.name, d.signature)
	}
	const want = `8  greet {[] [i32]}
9  mix {[i32 i64 f32] [f64]}
10  語 {[] []}
11  delete {[] []}
14 extism:host/user read {[i64] [i64]}
14 extism:host/user tell {[] []}
17 acme/db read {[] []}
17 acme/db join {[i64 i64] [i64]}
`
	if got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}

func TestWhatIsNoFunctionIsPassedOver(t *testing.T) {
	declared, err := parseInterface([]byte(`declare module "main" {
		export const version: string; export let count: I32; export class Box { open(): I32 }
		export interface Options { format(text: Text): Text }
		export function run(first, second?, third: F32): I32;
	}
	declare module "extism:host" {
		interface user extends Base<I32>, Other {
			readonly name: string
			table: Record<string, { a(): I32 }>; kinds: (string | number)[]
			mode:
				| "a"
				| "b"
			onDone: (event: Event) => void
			[key: string]: unknown
			ask?(text: PTR):
				PTR
			tell(text: PTR)
		}
		interface Logger { size: I32; log(text: string): void; child(): Logger }
		interface more { count(): I32 }
	}`))
	var got []string
	for _, d := range append(declared.exports, declared.host...) {
		got = append(got, fmt.Sprint(d.namespace, " ", d.name, d.signature))
	}
	const want = " run{[i64 i64 f32] [i32]}, extism:host/user ask{[i64] [i64]}, extism:host/user tell{[i64] []}"
	if err != nil || strings.Join(got, ", ") != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadInterfaceIsPlaced(t *testing.T) {
	const main = "declare module \"main\" {\n"
	for source, want := range map[string]string{
		"":                                      `1:1 the interface file does not declare the module "main"`,
		main + "export function a(): Uint64 }":  `2:22 expected I32, I64, F32, F64 or PTR but found "Uint64"`,
		main + "export function a(b: string) }": `2:22 expected I32`,
		main + "export function a(): Promise<I32> }":                  `2:22 expected I32`,
		main + "function a(): I32 }":                                  `2:1 a function of the module "main" needs "export"`,
		main + "}\ndeclare module 'a' { interface b { c(d: Text) } }": `3:41 expected I32`,
		main + "}\ndeclare module 'a' { interface b { c(d) } }":       `3:39 expected ":"`,
		main + "export function a(); export function a(); }":          `2:38 "a" is declared twice`,
		main + "export function memory() }":                           `2:17 "memory" is the name`,
		main + "export default function a() }":                        `2:8 a module can export only named functions`,
		main + "export function a(): I32;\n":                          `2:26 expected "}" but found the end of the file`,
		main + "}\ndeclare module \"open {}":                          `3:16 this is not TypeScript`,
		main + "export function a(): I32 | string; }":                 `2:26 expected ";" but found "|"`,
		main + "export function a(): I32[]; }":                        `2:25 expected ";" but found "["`,
	} {
		_, err := parseInterface([]byte(source))
		fault, ok := errors.AsType[*ProgramError](err)
		if !ok || fault.Fault != BadInterface || !strings.HasPrefix(fmt.Sprintf("%d:%d %s", fault.Line, fault.Column, fault), want) {
			t.Errorf("%q gives %+v, want %s", source, fault, want)
		}
	}
}

func FuzzInterface(f *testing.F) {
	f.Add(wideInterface)
	f.Fuzz(func(t *testing.T, source string) {
		_, err := parseInterface([]byte(source))
		if fault, ok := errors.AsType[*ProgramError](err); err != nil && (!ok || fault.Line < 1 || fault.Column < 1) {
			t.Errorf("the error has no place: %#v", err)
		}
	})
}
