package lint

import (
	"strconv"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

// visit walks statements, and leaves expressions to eval.
func (a *analysis) visit(node js.INode, _ []js.INode) bool {
	switch node := node.(type) {
	case *js.ReturnStmt:
		a.flow(a.eval(node.Value), a.function.result)
	case *js.ForOfStmt:
		a.assign(node.Init, a.get(a.eval(node.Value), anyField))
		jsast.Walk(node.Body, a.visit)
	case js.IExpr:
		a.eval(node)
	default:
		return true
	}
	return false
}

// eval adds an expression to the graph, and returns its values. A promise counts as its result.
func (a *analysis) eval(expression js.IExpr) *cell {
	a.budget += budgetPerExpression
	if object, member, ok := a.access(expression); ok {
		return a.read(object, member)
	}
	switch node := expression.(type) {
	case *js.Var:
		if string(node.Data) == "arguments" {
			return a.function.arguments
		}
		return a.variable(node)
	case *js.LiteralExpr:
		return map[js.TokenType]*cell{js.ThisToken: a.function.this, js.SuperToken: a.function.super}[node.TokenType]
	case *js.GroupExpr:
		return a.eval(node.X)
	case *js.CommaExpr:
		var last *cell
		for _, item := range node.List {
			last = a.eval(item)
		}
		return last
	case *js.CondExpr:
		a.eval(node.Cond)
		return a.union(a.eval(node.X), a.eval(node.Y))
	case *js.UnaryExpr:
		return a.evalUnary(node)
	case *js.BinaryExpr:
		return a.evalBinary(node)
	case *js.YieldExpr:
		a.eval(node.X)
	case *js.TemplateExpr:
		args := []*cell{nil}
		for _, part := range node.List {
			args = append(args, a.eval(part.Expr))
		}
		return a.invoke(a.eval(node.Tag), nil, args...)
	case *js.VarDecl:
		for _, element := range node.List {
			a.bindElement(element, nil)
		}
	case *js.ArrayExpr:
		return a.evalArray(node)
	case *js.ObjectExpr:
		return a.evalObject(node)
	case *js.ArrowFunc:
		return a.evalFunction(*a.function, node.Params, &node.Body)
	case *js.FuncDecl:
		declared := a.evalFunction(function{this: new(cell)}, node.Params, &node.Body)
		a.set(declared, "prototype", a.holding(&value{}))
		return a.named(node.Name, declared)
	case *js.ClassDecl:
		return a.named(node.Name, a.evalClass(node))
	case *js.CallExpr:
		return a.evalCall(node)
	case *js.NewExpr:
		return a.evalNew(node)
	}
	return nil
}

func (a *analysis) named(name *js.Var, declared *cell) *cell {
	if name != nil {
		a.flow(declared, a.variable(name))
	}
	return declared
}

func (a *analysis) evalUnary(node *js.UnaryExpr) *cell {
	if node.Op == js.TypeofToken {
		if _, _, ok := a.access(node.X); ok {
			return nil // asking whether a member exists does not use it
		}
	}
	if operand := a.eval(node.X); node.Op == js.AwaitToken {
		return operand
	}
	return nil
}

func (a *analysis) evalBinary(node *js.BinaryExpr) *cell {
	right := a.eval(node.Y)
	if node.Op == js.EqToken {
		a.assign(node.X, right)
		return right
	}
	// The bundle has no ||= or ??=: esbuild lowers them.
	switch left := a.eval(node.X); node.Op {
	case js.OrToken, js.NullishToken:
		return a.union(left, right)
	case js.AndToken:
		return right
	default:
		return nil
	}
}

func (a *analysis) evalArray(node *js.ArrayExpr) *cell {
	list := &value{isList: true, inherits: new(cell)}
	for i, element := range node.List {
		if item := a.eval(element.Value); element.Spread {
			a.flow(item, list.inherits)
		} else {
			a.flow(item, a.field(list, strconv.Itoa(i)))
		}
	}
	return a.holding(list)
}

func (a *analysis) evalObject(node *js.ObjectExpr) *cell {
	object := &value{inherits: new(cell), own: map[string]bool{}}
	for _, property := range node.List {
		if method, ok := property.Value.(*js.MethodDecl); ok {
			a.defineMethod(object, method)
		} else if item := a.eval(property.Value); property.Spread {
			a.flow(item, object.inherits)
			clear(object.own)
		} else if property.Name != nil {
			a.define(object, a.propertyKey(property.Name).name, item)
		}
	}
	return a.holding(object)
}

func (a *analysis) define(object *value, name string, from *cell) {
	object.own[name] = name != anyField
	a.flow(from, a.field(object, name))
}

func (a *analysis) defineMethod(object *value, method *js.MethodDecl) {
	this := a.holding(object)
	defined := a.evalFunction(function{this: this, super: object.inherits}, method.Params, &method.Body)
	name := a.propertyKey(&method.Name.PropertyName).name
	switch {
	case method.Get:
		a.define(object, name, a.invoke(defined, this))
	case method.Set:
		a.invoke(defined, this, a.field(object, name))
	default:
		a.define(object, name, defined)
	}
}

// evalClass lets the prototype stand for every instance. esbuild has turned fields into calls of its helpers.
func (a *analysis) evalClass(node *js.ClassDecl) *cell {
	parent := a.eval(node.Extends)
	instance := &value{inherits: a.get(parent, "prototype"), own: map[string]bool{}}
	class := &value{inherits: parent, own: map[string]bool{}}
	a.define(class, "prototype", a.holding(instance))
	for _, element := range node.List {
		if method := element.Method; method != nil && method.Static {
			a.defineMethod(class, method)
		} else if method != nil {
			a.defineMethod(instance, method)
		}
	}
	constructor := a.get(a.holding(instance), "constructor")
	class.onCall = func(c call) { a.apply(constructor, c) }
	return a.holding(class)
}

func (a *analysis) bindElement(element js.BindingElement, from *cell) {
	a.bind(element.Binding, a.union(from, a.eval(element.Default)))
}

// bind gives values to what a declaration or a parameter names.
func (a *analysis) bind(binding js.IBinding, from *cell) {
	switch binding := binding.(type) {
	case *js.Var:
		a.flow(from, a.variable(binding))
	case *js.BindingArray:
		for i, element := range binding.List {
			a.bindElement(element, a.get(from, strconv.Itoa(i)))
		}
		if binding.Rest != nil {
			a.bind(binding.Rest, a.list(a.spread(from)[min(len(binding.List), spreadLength):]))
		}
	case *js.BindingObject:
		for _, item := range binding.List {
			member := a.propertyKey(item.Key)
			if local, ok := item.Value.Binding.(*js.Var); ok && member.token != nil {
				member.token = local.Data // the key of { name } is a copy, which has no offset
			}
			a.bindElement(item.Value, a.read(from, member))
		}
		if binding.Rest != nil {
			a.bind(binding.Rest, from)
		}
	}
}

// assign gives values to the left side of an assignment.
func (a *analysis) assign(target js.IExpr, from *cell) {
	if object, member, ok := a.access(target); ok {
		a.set(object, member.name, from)
	}
	switch target := target.(type) {
	case *js.Var:
		a.bind(target, from)
	case *js.VarDecl:
		a.bindElement(target.List[0], from)
	case *js.BinaryExpr: // a target with a default
		a.assign(target.X, a.union(from, a.eval(target.Y)))
	case *js.ArrayExpr:
		for i, element := range target.List {
			a.assign(element.Value, a.get(from, strconv.Itoa(i)))
		}
	case *js.ObjectExpr:
		for _, property := range target.List {
			item := from
			if property.Name != nil {
				item = a.read(from, a.propertyKey(property.Name))
			}
			a.assign(property.Value, a.union(item, a.eval(property.Init)))
		}
	}
}
