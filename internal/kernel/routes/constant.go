package routes

import (
	"bytes"
	"cmp"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/jsast"
)

// A tracer follows the names of one route from module to module. It is not safe for concurrent use.
type tracer struct {
	*loader
	steps int
}

// maxSteps ends a circle of constants or re-exports.
const maxSteps = 1000

// A constant is a string and where it is written, or the reason why there is none and where it lies.
type constant struct {
	value   string
	problem string
	place   diag.Place
}

// An export is a name that a module gives, and the module that declares or re-exports it by name.
type export struct {
	in *module
	reference
}

// exportsOf lists a module's exports, those through `export *` too.
// It gives the first of its own `export *` behind which something cannot be read, if there is one.
func (t *tracer) exportsOf(m *module, visited map[*module]bool) (exports map[string][]export, opaque *reference) {
	exports = map[string][]export{}
	visited[m] = true
	for _, star := range m.stars {
		target := t.load(m, star.from)
		if target == nil {
			opaque = cmp.Or(opaque, &star)
		}
		if target == nil || visited[target] {
			continue
		}
		inherited, deeper := t.exportsOf(target, visited)
		if deeper != nil {
			opaque = cmp.Or(opaque, &star)
		}
		delete(inherited, "default")
		for name, candidates := range inherited {
			exports[name] = append(exports[name], candidates...)
		}
	}
	for name, ref := range m.exports {
		exports[name] = []export{{m, ref}}
	}
	return exports, opaque
}

// exported evaluates an export. JavaScript drops a name that two `export *` both give.
func (t *tracer) exported(candidates []export) constant {
	first := candidates[0]
	if len(candidates) > 1 {
		return constant{problem: "comes through more than one `export *`", place: first.in.place(first.at)}
	}
	return t.follow(first.in, first.reference)
}

func (t *tracer) follow(m *module, ref reference) constant {
	fail := func(problem string, at token) constant { return constant{problem: problem, place: m.place(at)} }
	if t.steps++; t.steps > maxSteps {
		return fail("is defined in a circle", ref.at)
	}
	if ref.from != "" {
		if target := t.load(m, ref.from); target != nil {
			if exports, _ := t.exportsOf(target, map[*module]bool{}); exports[ref.name] != nil {
				return t.exported(exports[ref.name])
			}
		}
		return fail("comes from "+diag.Quote(ref.from)+", where no such constant can be read", ref.at)
	}
	if imported, ok := m.imports[ref.name]; ok {
		return t.follow(m, imported)
	}
	local, ok := m.locals[ref.name]
	if !ok {
		return fail("is not a string", ref.at)
	}
	if local.Mutable {
		return fail("is not declared with const, so it could change", local.Name.Data)
	}
	value := ungrouped(local.Value)
	if variable, ok := value.(*js.Var); ok {
		return t.follow(m, reference{name: string(variable.Data), at: local.Name.Data})
	} else if text := jsast.Literal(value); jsast.IsQuoted(text) {
		return m.literal(local.Name.Data, text)
	} else if text != nil {
		return fail("is not a string", text)
	}
	return fail("is computed", local.Name.Data)
}

// ungrouped drops parentheses, which esbuild writes around a value that has a comment before it.
func ungrouped(value js.IExpr) js.IExpr {
	if group, ok := value.(*js.GroupExpr); ok {
		return ungrouped(group.X)
	}
	return value
}

// literal gives a name's string, if the author wrote that string and no more: esbuild folds "a" + "b",
// null ?? "a" and an enum's member into one, and the host's own builder may not.
func (m *module) literal(name, text token) constant {
	place := m.place(text)
	start := place.Start // a default export has no name to start from
	if name != nil {
		start = min(m.place(name).Start, start)
	}
	written := place.Text()
	isPlain := jsast.IsQuoted([]byte(written)) && written[len(written)-1] == written[0]
	if !isPlain || endsInOperator(m.source.Text[start:place.Start]) || goesOn(m.source.Text[place.End:]) {
		return constant{problem: "is computed", place: place}
	}
	return constant{value: jsast.Unquote(text), place: place}
}

// endsInOperator reports whether a declaration's start leads to its string by more than "=" or a <Type>, and parentheses.
func endsInOperator(head string) (operator bool) {
	for next := range jsast.Tokens([]byte(head)) {
		if !next.Is("(") {
			operator = !bytes.HasSuffix(next.Text, []byte("=")) && !next.Is(">")
		}
	}
	return operator
}

// goesOn reports whether the expression before tail is an operand. No type holds the operators that esbuild folds.
func goesOn(tail string) bool {
	for next := range jsast.Tokens([]byte(tail)) {
		switch {
		case next.Is("+") || next.Is("||") || next.Is("&&") || next.Is("??"):
			return true
		case next.Is(";") || next.Is(",") || next.StartsLine && !next.Is(")"):
			return false
		}
	}
	return false
}
