package coverage

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

// A kind says what starts a region.
type kind int

const (
	wholeFile kind = iota
	function
	block        // the body of a loop, a catch or a finally
	continuation // what follows a statement that may not end normally
	thenArm
	elseArm
	missingElse
	caseArm
	ternaryArm
	operand // the right side of &&, || or ??
	optionalLink
	defaultValue
)

// A region is code that is reached as a whole. The regions are those of V8's block coverage, which c8 reads.
type region struct {
	kind   kind
	parent int
	// first and end bound the tokens by which the region is recognised in other output of the same source.
	// Those of a continuation are the statement before it, since what follows may be shaken out.
	first, end int
	head       int // a function's first token, or else first
	// fork is the token at which the arms of one branch part, or -1 for a region that is no branch.
	fork         int
	isExpression bool
}

// An insertion is text to add to the code, with the region's probe, unless that is -1, between its two parts.
type insertion struct {
	offset        int
	before, after string
	region        int
}

// An outline has the regions of JavaScript as esbuild prints it for the guest: with every semicolon, and no class fields.
// It comes from tokens, since the parser's tree has no positions.
type outline struct {
	tokens     []jsast.Token
	regions    []region // each after its parent
	owners     []int    // the region of each token
	insertions []insertion

	closers     map[int]int // by the opening bracket
	classBodies map[int]bool
	current     int  // the region
	suspended   bool // the current statement has an await or a yield
}

func newOutline(code []byte) *outline {
	o := &outline{tokens: slices.Collect(jsast.Tokens(code)), closers: map[int]int{}, classBodies: map[int]bool{}}
	o.regions = []region{{kind: wholeFile, parent: -1, end: len(o.tokens), fork: -1}}
	var open []int
	for i, token := range o.tokens {
		if isOpener(token) {
			open = append(open, i)
		} else if isCloser(token) && len(open) > 0 {
			o.closers[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
	for !o.ended() {
		o.statement(true)
	}
	return o
}

func isOpener(t jsast.Token) bool {
	return t.Kind == js.OpenParenToken || t.Kind == js.OpenBracketToken || t.Kind == js.OpenBraceToken || t.Kind == js.TemplateStartToken
}

func isCloser(t jsast.Token) bool {
	return t.Kind == js.CloseParenToken || t.Kind == js.CloseBracketToken || t.Kind == js.CloseBraceToken || t.Kind == js.TemplateEndToken
}

// next is the index of the next token.
func (o *outline) next() int { return len(o.owners) }

func (o *outline) ended() bool { return o.next() >= len(o.tokens) }

func (o *outline) token(i int) jsast.Token {
	if i < 0 || i >= len(o.tokens) {
		return jsast.Token{}
	}
	return o.tokens[i]
}

func (o *outline) peek() jsast.Token { return o.token(o.next()) }

func (o *outline) at(words ...string) bool { return slices.ContainsFunc(words, o.peek().Is) }

func (o *outline) advance() {
	if !o.ended() {
		o.owners = append(o.owners, o.current)
	}
}

func (o *outline) accept(word string) bool {
	found := o.at(word)
	if found {
		o.advance()
	}
	return found
}

// insert adds text after the last token, so that no code moves to another line.
func (o *outline) insert(before string, region int, after string) {
	o.insertions = append(o.insertions, insertion{o.token(o.next() - 1).End(), before, after, region})
}

func (o *outline) add(kind kind, first, end, fork int) int {
	o.regions = append(o.regions, region{kind: kind, parent: o.current, first: first, end: end, head: first, fork: fork})
	return len(o.regions) - 1
}

// within makes a region of the tokens that read takes.
func (o *outline) within(kind kind, fork int, read func(id int)) {
	outer, id := o.current, o.add(kind, o.next(), 0, fork)
	o.current = id
	read(id)
	o.current, o.regions[id].end = outer, o.next()
}

// statement reads one. In a list of statements, it starts a continuation if the next one may not be reached.
func (o *outline) statement(inList bool) {
	first, outerSuspended := o.next(), o.suspended
	o.suspended = false
	mayLeave := o.controlStatement() || o.plainStatement()
	if inList && (mayLeave || o.suspended) {
		o.current = o.add(continuation, first, o.next(), -1)
		o.insert("", o.current, ";")
	}
	o.suspended = outerSuspended
}

func (o *outline) controlStatement() bool {
	first := o.next()
	switch {
	case o.at("{"):
		o.braces()
	case o.accept("if"):
		o.group(false)
		o.body(thenArm, first)
		if o.accept("else") {
			o.body(elseArm, first)
		} else {
			o.insert("else{", o.add(missingElse, first, o.next(), first), "}")
		}
	case o.accept("for"), o.accept("while"), o.accept("with"):
		o.group(false)
		o.body(block, -1)
	case o.accept("do"):
		o.body(block, -1)
		o.plainStatement()
	case o.accept("try"):
		o.braces()
		for o.accept("catch") || o.accept("finally") {
			if o.at("(") {
				o.group(false)
			}
			o.body(block, -1)
		}
	case o.accept("switch"):
		o.group(false)
		o.cases(first)
	case o.peek().IsName() && o.token(first+1).Is(":"): // a label must stay next to its loop
		o.advance()
		o.advance()
		o.statement(false)
	default:
		return false
	}
	return true
}

// plainStatement reads a statement that holds no other, or a declaration. It reports whether that is a jump.
func (o *outline) plainStatement() bool {
	isJump := o.at("return", "throw", "break", "continue")
	if o.accept("export") {
		o.accept("default")
	}
	o.accept("async")
	isDeclaration := o.at("function", "class")
	for !o.ended() && !o.accept(";") {
		if !isDeclaration {
			o.part(false)
		} else if o.primary(); o.token(o.next() - 1).Is("}") {
			break
		}
	}
	return isJump
}

func (o *outline) statementsUntil(words ...string) {
	for !o.ended() && !o.at(words...) {
		o.statement(true)
	}
}

func (o *outline) braces() {
	outer := o.current
	o.advance()
	o.statementsUntil("}")
	o.current = outer
	o.advance()
}

// body puts a statement in braces with its probe, which also keeps each else with its if.
func (o *outline) body(kind kind, fork int) {
	o.within(kind, fork, func(id int) {
		o.insert("{", id, ";")
		o.statement(false)
		o.insert("}", -1, "")
	})
}

func (o *outline) cases(fork int) {
	o.advance()
	for o.at("case", "default") {
		o.within(caseArm, fork, func(id int) {
			o.advance()
			o.expression(anyOperator)
			o.advance()
			o.insert("", id, ";")
			o.statementsUntil("case", "default", "}")
		})
	}
	o.advance()
}

// A precedence is the loosest operator that an expression takes in.
type precedence int

const (
	anyOperator precedence = iota // but the comma
	andOperator
	noLogicalOperator
)

func (o *outline) expression(loosest precedence) {
	for !o.ended() && !o.at(",", ";", ":") && !isCloser(o.peek()) && o.peek().Kind != js.TemplateMiddleToken {
		switch fork := o.next(); {
		case o.at("?", "||", "??") && loosest > anyOperator, o.at("&&") && loosest > andOperator:
			return
		case o.accept("?"):
			o.value(ternaryArm, fork, anyOperator)
			o.advance()
			o.value(ternaryArm, fork, anyOperator)
		case o.accept("||"), o.accept("??"):
			o.value(operand, fork, andOperator)
		case o.accept("&&"):
			o.value(operand, fork, noLogicalOperator)
		default:
			o.primary()
		}
	}
}

// value puts an expression after its probe.
func (o *outline) value(kind kind, fork int, loosest precedence) {
	o.within(kind, fork, func(id int) {
		o.regions[id].isExpression = true
		o.insert("(", id, ",")
		o.expression(loosest)
		o.insert(")", -1, "")
	})
}

// part reads an expression, a piece of a parameter, or what lies between two.
func (o *outline) part(inParameters bool) {
	first := o.next()
	switch {
	case !inParameters:
		o.expression(anyOperator)
	case o.accept("="):
		// After a probe, a function or a class would no longer take the parameter's name.
		if o.at("function", "async", "class") || o.at("(") && o.token(o.closers[o.next()]+1).Is("=>") {
			o.expression(anyOperator)
		} else {
			o.value(defaultValue, first, anyOperator)
		}
	case isOpener(o.peek()):
		o.group(true)
	}
	if o.next() == first {
		o.advance()
	}
}

// group reads brackets that hold no statements of their own.
func (o *outline) group(inParameters bool) {
	closer := o.closers[o.next()]
	for o.advance(); o.next() < closer; {
		o.part(inParameters)
	}
	o.advance()
}

// primary reads one token, or one pair of brackets, or a function from its parameters on.
func (o *outline) primary() {
	i := o.next()
	after := o.closers[i] + 1
	switch {
	case o.at("(") && (o.token(after).Is("=>") || o.token(after).Is("{") && !o.classBodies[after]):
		o.function()
	case isOpener(o.peek()):
		o.group(false)
	case o.at("?."):
		o.optionalLink()
	case o.at("class") && !o.token(i+1).Is("(") && !o.token(i+1).Is(":"):
		for i < len(o.tokens) && !o.tokens[i].Is("{") {
			i = max(i, o.closers[i]) + 1
		}
		o.classBodies[i] = true
		o.advance()
	default:
		o.suspended = o.suspended || o.at("await", "yield")
		o.advance()
	}
}

func (o *outline) function() {
	head, suspended := o.next(), o.suspended
	for i := head - 1; i >= head-3; i-- { // as in `function* name(`
		if o.token(i).Is("function") {
			head = i
		}
	}
	if o.token(head - 1).Is("async") {
		head--
	}
	o.within(function, -1, func(id int) {
		for i := head; i < o.next(); i++ {
			o.owners[i] = id
		}
		o.group(true)
		o.accept("=>")
		o.regions[id].head, o.regions[id].first, o.regions[id].isExpression = head, o.next(), !o.at("{")
		if !o.accept("{") {
			o.insert("(", id, ",")
			o.expression(anyOperator)
			o.insert(")", -1, "")
			return
		}
		for o.peek().Kind == js.StringToken && o.token(o.next()+1).Is(";") { // directives must stay first
			o.advance()
			o.advance()
		}
		o.insert("", id, ";")
		o.statementsUntil("}")
		o.current = id
		o.advance()
	})
	o.suspended = suspended
}

// optionalLink puts the probe in the key or among the arguments, where it changes neither `this` nor the short circuit.
func (o *outline) optionalLink() {
	fork := o.next()
	o.advance()
	id := o.add(optionalLink, o.next(), max(o.next(), o.closers[o.next()])+1, fork)
	switch opening := o.peek(); {
	case opening.Is("("):
		o.regions[id].first = fork - 1 // a call may have no argument to be recognised by
		o.insertions = append(o.insertions, insertion{opening.End(), "...(", ",[]),", id})
	case opening.Is("["):
		o.insertions = append(o.insertions, insertion{opening.End(), "", ",", id})
	default:
		o.insert("[", id, `,"`)
		o.advance()
		o.insert(`"]`, -1, "")
	}
}
