package capability

// This file parses and evaluates the conditions of gates and constraints.
// The grammar is a whitelist, so an expression can read values and do nothing else:
//
//	or         = and {"or" and}
//	and        = not {"and" not}
//	not        = "not" not | comparison
//	comparison = operand {("==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" "in") operand}
//	operand    = literal | name {"." name} | "[" [or {"," or} [","]] "]" | "(" or ")"

import (
	"cmp"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const maxDepth = 100

// An Expression is a parsed condition.
type Expression struct {
	// Names are the names that it reads, in the order written.
	Names []ExpressionName
	root  node
}

// An ExpressionName is a dotted name, split at the dots, with its byte offsets in the text.
type ExpressionName struct {
	Parts      []string
	Start, End int
}

// ParseExpression reads an expression, or says why the text is not one.
func ParseExpression(text string) (*Expression, *ExpressionError) {
	p := &parser{text: text}
	p.advance()
	root := p.or()
	if p.next.kind != endToken {
		p.unexpected("an operator")
	}
	if p.fault != nil {
		return nil, p.fault
	}
	return &Expression{Names: p.names, root: root}, nil
}

// A parser keeps its first fault, and from then on sees only the end of the text, so every loop ends.
type parser struct {
	text  string
	next  token
	depth int
	names []ExpressionName
	fault *ExpressionError
}

func (p *parser) fail(fault *ExpressionError) {
	p.fault = cmp.Or(p.fault, fault)
	p.next = token{}
}

func (p *parser) unexpected(wanted string) {
	found := "the end"
	if p.next.kind != endToken {
		found = diag.Quote(p.text[p.next.start:p.next.end])
	}
	p.fail(p.next.fault(grammarHint, "expected %s, but found %s", wanted, found))
}

func (p *parser) advance() {
	if p.fault != nil {
		return
	}
	var fault *ExpressionError
	if p.next, fault = scan(p.text, p.next.end); fault != nil {
		p.fail(fault)
	}
}

func (p *parser) sees(text string) bool {
	return p.next.kind != stringToken && p.next.text == text
}

func (p *parser) take(text string) bool {
	seen := p.sees(text)
	if seen {
		p.advance()
	}
	return seen
}

func (p *parser) expect(text string) {
	if !p.take(text) {
		p.unexpected(diag.Quote(text))
	}
}

func (p *parser) or() node  { return p.junction("or", p.and) }
func (p *parser) and() node { return p.junction("and", p.not) }

func (p *parser) junction(word string, term func() node) node {
	terms := []node{term()}
	for p.take(word) {
		terms = append(terms, term())
	}
	return junction(word == "or", terms)
}

// not lies on every cycle of the grammar, so it is where depth is counted.
func (p *parser) not() node {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.fail(p.next.fault("flatten it", "it is nested more than %d levels deep", maxDepth))
	}
	if p.take("not") {
		operand := p.not()
		return func(e *evaluation) *document.Value { return document.NewBool(!truthy(operand(e))) }
	}
	operands, operators := []node{p.operand()}, []string(nil)
	for operator := p.operator(); operator != ""; operator = p.operator() {
		operators = append(operators, operator)
		operands = append(operands, p.operand())
	}
	if operators == nil {
		return operands[0]
	}
	return comparison(operands, operators)
}

func (p *parser) operator() string {
	if p.take("not") {
		p.expect("in")
		return "not in"
	}
	for _, operator := range []string{"==", "!=", "<", "<=", ">", ">=", "in"} {
		if p.take(operator) {
			return operator
		}
	}
	return ""
}

func (p *parser) operand() node {
	first := p.next
	operand := p.primary()
	whole := token{start: first.start, end: p.next.end}
	switch {
	case p.sees("("):
		p.fail(whole.fault("do the work in a tool, and capture its result in a variable", "calls are not allowed: %s", diag.Quote(p.text[whole.start:whole.end])))
	case p.sees("["):
		p.fail(whole.fault("write a dotted name, or capture the item in a variable", "subscripts are not allowed: %s", diag.Quote(p.text[whole.start:whole.end])))
	}
	return operand
}

func (p *parser) primary() node {
	first := p.next
	switch {
	case p.take("("):
		inner := p.or()
		p.expect(")")
		return inner
	case p.take("["):
		return p.list()
	case first.kind == numberToken:
		p.advance()
		return literal(document.NewNumber(first.text))
	case first.kind == stringToken:
		p.advance()
		return literal(document.NewString(first.text))
	case first.kind == wordToken && !slices.Contains([]string{"and", "or", "not", "in"}, first.text):
		word := p.word(first)
		p.advance()
		return word
	}
	p.unexpected("a value")
	return nil
}

func (p *parser) list() node {
	var items []node
	for !p.sees("]") {
		if items = append(items, p.or()); !p.take(",") {
			break
		}
	}
	p.expect("]")
	return list(items)
}

func (p *parser) word(word token) node {
	switch word.text {
	case "true", "True":
		return literal(document.NewBool(true))
	case "false", "False":
		return literal(document.NewBool(false))
	case "null", "None":
		return literal(nil)
	}
	parts := strings.Split(word.text, ".")
	for _, part := range parts {
		if part == "" {
			p.fail(word.fault("write it as order.status", "a name must follow each dot in %s", diag.Quote(word.text)))
		} else if strings.HasPrefix(part, "__") {
			p.fail(word.fault("read a variable or one of its fields", "%s is not allowed: no name may start with two underscores", diag.Quote(part)))
		}
	}
	p.names = append(p.names, ExpressionName{Parts: parts, Start: word.start, End: word.end})
	return func(e *evaluation) *document.Value { return e.scope(parts) }
}
