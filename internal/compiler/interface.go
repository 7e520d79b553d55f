package compiler

import (
	"slices"
	"strings"

	"neuralis/internal/compiler/wasm"
)

const interfaceHint = `write declare module "main" { export function greet(): I32; } and, for host functions, declare module "extism:host" { interface user { read(key: PTR): PTR; } }`

// handleTypes are TypeScript's own types. Each stands for PTR, though extism-js refuses them.
var handleTypes = []string{"string", "number", "bigint", "boolean", "object", "any", "unknown"}

// pluginInterface is what an interface file declares.
type pluginInterface struct {
	exports, host []declaration
}

type declaration struct {
	namespace    string // of a host function, such as "extism:host/user"
	name         string
	signature    wasm.Type
	line, column int
}

type interfaceParser struct {
	*tokens
	pluginInterface
	declared map[[2]string]bool
	hasMain  bool
}

// parseInterface reads the "declare module" blocks of a TypeScript declaration
// file, and passes over everything else. The module "main" lists the exports.
// An interface of another module lists the imports from "module/interface".
func parseInterface(source []byte) (pluginInterface, error) {
	p := interfaceParser{tokens: newTokens(source), declared: map[[2]string]bool{}}
	for p.more() {
		if !p.accept("declare") {
			p.skip()
		} else if p.accept("module") {
			p.module()
		}
	}
	if !p.hasMain {
		p.fail(token{}, `the interface file does not declare the module "main"`)
	}
	if p.err != nil {
		return pluginInterface{}, p.err
	}
	return p.pluginInterface, nil
}

func (p *interfaceParser) module() {
	name := p.name().text
	isMain := name == "main"
	p.hasMain = p.hasMain || isMain
	if !isMain && p.peek().text != "{" {
		return // a shorthand declaration has no body
	}
	p.expect("{")
	for first := true; p.until("}"); {
		switch next := p.peek(); {
		case isMain && p.accept("function"):
			p.exports = append(p.exports, p.function(""))
		case isMain && next.text == "default":
			p.fail(next, "a module can export only named functions, not %q", next.text)
		case !isMain && p.accept("interface"):
			p.hostInterface(name, first)
			first = false
		default:
			p.skip()
		}
	}
}

// function reads "name(a: I32): I64" or "name: (a: I32) => I64".
func (p *interfaceParser) function(namespace string) declaration {
	name := p.name()
	key := [2]string{namespace, name.text}
	if p.declared[key] {
		p.fail(name, "%q is declared twice", name.text)
	} else if namespace == "" && name.text == "memory" {
		p.fail(name, `"memory" is the name of the module's memory, so no function can have it`)
	}
	p.declared[key] = true

	d := declaration{namespace: namespace, name: name.text}
	d.line, d.column = p.place(name)
	beforeResult := ":"
	if p.accept(":") {
		beforeResult = "=>"
	}
	d.signature.Params = p.params()
	if p.accept(beforeResult) {
		d.signature.Results = p.result()
	}
	if next := p.peek().text; next == "|" || next == "&" || next == "[" {
		p.expect(";")
	}
	return d
}

func (p *interfaceParser) params() []wasm.ValueType {
	var params []wasm.ValueType
	p.expect("(")
	for p.until(")") {
		p.name()
		p.accept("?")
		if p.accept(":") {
			params = append(params, p.numberType())
		} else {
			params = append(params, wasm.I64)
		}
		if p.peek().text != ")" {
			p.expect(",")
		}
	}
	return params
}

func (p *interfaceParser) result() []wasm.ValueType {
	if p.accept("Promise") {
		p.expect("<")
		defer p.expect(">")
	}
	if p.accept("void") || p.accept("undefined") || p.accept("null") {
		return nil
	}
	return []wasm.ValueType{p.numberType()}
}

func (p *interfaceParser) numberType() wasm.ValueType {
	name := p.peek()
	if slices.Contains(handleTypes, name.text) {
		p.next()
		return wasm.I64
	}
	for _, t := range []wasm.ValueType{wasm.I32, wasm.I64, wasm.F32, wasm.F64} {
		if strings.EqualFold(name.text, t.String()) || t == wasm.I64 && strings.EqualFold(name.text, "PTR") {
			p.next()
			return t
		}
	}
	p.unexpected("I32, I64, F32, F64 or PTR")
	return 0
}
