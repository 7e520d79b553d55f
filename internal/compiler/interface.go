package compiler

import (
	"github.com/tdewolff/parse/v2/js"

	"strings"

	"neuralis/internal/compiler/wasm"
)

const interfaceHint = `write declare module "main" { export function greet(): I32; } and, for host functions, declare module "extism:host" { interface user { read(key: PTR): PTR; } }`

// numberTypes are the types that cross to the host, by their names in lower case.
var numberTypes = map[string]wasm.ValueType{"i32": wasm.I32, "i64": wasm.I64, "ptr": wasm.I64, "f32": wasm.F32, "f64": wasm.F64}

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
// The first interface of another module lists the imports from "module/interface".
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
	for hasInterface := false; p.until("}"); {
		switch next := p.peek(); {
		case isMain && p.accept("export"):
			p.export()
		case isMain && next.text == "function":
			p.fail(next, `a function of the module "main" needs "export" before it`)
		case p.accept("export"):
			p.skip() // extism-js takes no exported interface
		case !isMain && !hasInterface && p.accept("interface"):
			p.hostInterface(name)
			hasInterface = true
		default:
			p.skip()
		}
	}
}

// export reads what follows that keyword, if it is a function.
func (p *interfaceParser) export() {
	p.accept("declare")
	if next := p.peek(); next.text == "default" {
		p.fail(next, "a module can export only named functions, not %q", next.text)
	} else if p.accept("function") {
		p.exports = append(p.exports, p.function("", p.name()))
	}
}

// hostInterface reads the methods of an interface, after its keyword, and passes over its other members.
func (p *interfaceParser) hostInterface(module string) {
	namespace := module + "/" + p.name().text
	for p.more() && p.peek().text != "{" { // type parameters and "extends"
		p.next()
	}
	p.expect("{")
	for p.until("}") {
		first := p.peek()
		p.skip()
		p.accept("?")
		if js.IsIdentifierName(first.kind) && p.peek().text == "(" {
			p.host = append(p.host, p.function(namespace, first))
		}
		for last := first.text; last != ";" && last != "," && p.more() && !p.peek().startsLine && p.peek().text != "}"; p.skip() {
			last = p.peek().text
		}
	}
}

// function reads the "(a: I32): I64" after a function's name.
func (p *interfaceParser) function(namespace string, name token) declaration {
	key := [2]string{namespace, name.text}
	if p.declared[key] {
		p.fail(name, "%q is declared twice", name.text)
	} else if namespace == "" && name.text == "memory" {
		p.fail(name, `"memory" is the name of the module's memory, so no function can have it`)
	}
	p.declared[key] = true

	d := declaration{namespace: namespace, name: name.text}
	d.line, d.column = p.place(name)
	d.signature.Params = p.params(namespace == "")
	if p.accept(":") && !p.accept("void") {
		d.signature.Results = []wasm.ValueType{p.numberType()}
	}
	if next := p.peek().text; next == "|" || next == "&" || next == "[" {
		p.expect(";")
	}
	return d
}

// params reads a list of parameters. One of an export may lack its type, which is then I64.
func (p *interfaceParser) params(isExport bool) []wasm.ValueType {
	var params []wasm.ValueType
	p.expect("(")
	for p.until(")") {
		p.name()
		p.accept("?")
		if isExport && p.peek().text != ":" {
			params = append(params, wasm.I64)
		} else {
			p.expect(":")
			params = append(params, p.numberType())
		}
		if p.peek().text != ")" {
			p.expect(",")
		}
	}
	return params
}

func (p *interfaceParser) numberType() wasm.ValueType {
	t, ok := numberTypes[strings.ToLower(p.peek().text)]
	if !ok {
		p.unexpected("I32, I64, F32, F64 or PTR")
	}
	p.next()
	return t
}
