package compiler

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

var numberTypes = []string{"i32", "i64", "f32", "f64", "ptr"}

// hostInterface reads an interface after its keyword. extism-js imports the methods of a module's first one.
// A later one counts here if it is "user" or its functions name a number type; any other is a helper.
func (p *interfaceParser) hostInterface(module string, first bool) {
	name := p.name().text
	for p.more() && p.peek().text != "{" { // type parameters and "extends"
		p.next()
	}
	functions := slices.DeleteFunc(p.members(), func(member []token) bool { return !isFunction(member) })
	namesNumber := slices.ContainsFunc(slices.Concat(functions...), func(t token) bool { return slices.Contains(numberTypes, strings.ToLower(t.text)) })
	if !first && name != "user" && !namesNumber {
		return
	}
	for _, member := range functions {
		after, failure := p.rest, p.err
		p.rest = member
		function := p.function(module + "/" + name)
		switch isMethod := member[1].text != ":"; {
		case p.err == nil:
			p.host = append(p.host, function)
		case isMethod:
			return
		default: // a data member that holds a callback
			p.err = failure
		}
		p.rest = after
	}
}

// members splits an interface's body. A member ends at a semicolon, a comma or a line's end.
func (p *interfaceParser) members() [][]token {
	var members [][]token
	p.expect("{")
	for p.until("}") {
		if p.accept(";") || p.accept(",") {
			continue
		}
		var member []token
		for depth := 0; p.more() && (depth > 0 || len(member) == 0 || !endsMember(member[len(member)-1], p.peek())); {
			next := p.next()
			switch next.text {
			case "(", "[", "{":
				depth++
			case ")", "]", "}":
				depth--
			}
			if next.text != "?" {
				member = append(member, next)
			}
		}
		members = append(members, member)
	}
	return members
}

func endsMember(last, next token) bool {
	continues := func(t token) bool { return slices.Contains([]string{":", "=>", "|", "&"}, t.text) }
	return next.text == ";" || next.text == "," || next.text == "}" || next.startsLine && !continues(last) && !continues(next)
}

// isFunction reports whether a member is "name(…" or "name: (…) =>".
func isFunction(member []token) bool {
	if len(member) < 3 || member[0].kind != js.StringToken && !js.IsIdentifierName(member[0].kind) {
		return false
	}
	return member[1].text == "(" || member[1].text == ":" && member[2].text == "(" && slices.ContainsFunc(member, func(t token) bool { return t.text == "=>" })
}
