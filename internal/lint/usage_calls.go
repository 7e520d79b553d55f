package lint

import (
	"slices"
	"strconv"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

// spreadLength is how many items of a spread list are followed into a call.
const spreadLength = 4

// A function is what the code in a function's body can refer to.
type function struct {
	this, super, arguments, result *cell
}

type call struct {
	this   *cell
	args   []*cell
	result *cell
}

func (c call) arg(i int) *cell {
	if i < len(c.args) {
		return c.args[i]
	}
	return nil
}

func (c call) argsFrom(i int) []*cell {
	return c.args[min(i, len(c.args)):]
}

func (a *analysis) apply(callee *cell, c call) {
	a.each(callee, func(v *value) {
		if v.onCall != nil {
			a.budget -= len(c.args)
			v.onCall(c)
		}
	})
}

func (a *analysis) invoke(callee, this *cell, args ...*cell) *cell {
	result := new(cell)
	a.apply(callee, call{this, args, result})
	return result
}

// evalFunction takes the enclosing function's scope for an arrow function, and a new one for any other.
func (a *analysis) evalFunction(scope function, params js.Params, body *js.BlockStmt) *cell {
	inputs := make([]*cell, len(params.List)+spreadLength)
	for i := range inputs {
		inputs[i] = new(cell)
	}
	isArrow := scope.result != nil
	if !isArrow {
		scope.arguments = a.list(inputs)
	}
	scope.result = new(cell)
	outer := a.function
	a.function = &scope
	for i, param := range params.List {
		a.bindElement(param, inputs[i])
	}
	if params.Rest != nil {
		a.bind(params.Rest, a.list(inputs[len(params.List):]))
	}
	jsast.Walk(body, a.visit)
	a.function = outer
	return a.holding(&value{onCall: func(c call) {
		for i, arg := range c.args[:min(len(c.args), len(inputs))] {
			a.flow(arg, inputs[i])
		}
		if !isArrow {
			a.flow(c.this, scope.this)
		}
		a.flow(scope.result, c.result)
	}})
}

func (a *analysis) list(items []*cell) *cell {
	list := &value{isList: true}
	for i, item := range items {
		a.flow(item, a.field(list, strconv.Itoa(i)))
	}
	return a.holding(list)
}

func (a *analysis) spread(list *cell) []*cell {
	items := make([]*cell, spreadLength)
	for i := range items {
		items[i] = a.get(list, strconv.Itoa(i))
	}
	return items
}

func (a *analysis) evalArgs(args *js.Args) []*cell {
	if args == nil {
		return nil
	}
	var cells []*cell
	for _, arg := range args.List {
		if item := a.eval(arg.Value); arg.Rest {
			cells = append(cells, a.spread(item)...)
		} else {
			cells = append(cells, item)
		}
	}
	return cells
}

func (a *analysis) evalNew(node *js.NewExpr) *cell {
	class, c := a.eval(node.X), call{args: a.evalArgs(node.Args), result: new(cell)}
	switch jsast.Name(node.X) {
	case "Map", "WeakMap":
		return a.list([]*cell{a.get(a.get(c.arg(0), anyField), "1")})
	case "Set":
		return a.list([]*cell{a.get(c.arg(0), anyField)})
	case "Proxy":
		return c.arg(0)
	}
	c.this = a.get(class, "prototype")
	a.apply(class, c)
	return a.union(c.this, c.result)
}

func (a *analysis) evalCall(node *js.CallExpr) *cell {
	c := call{args: a.evalArgs(&node.Args), result: new(cell)}
	if a.callKnown(node, c) {
		return c.result
	}
	object, method, isMethod := a.access(node.X)
	switch {
	case isSuper(node.X):
		c.this = a.function.this
		a.apply(a.get(a.function.super, "constructor"), c)
	case isMethod:
		c.this = object
		if dot, ok := node.X.(*js.DotExpr); ok && isSuper(dot.X) {
			c.this = a.function.this
		}
		a.apply(a.read(object, method), c)
		a.callBuiltInMethod(method.name, c)
	default:
		a.apply(a.eval(node.X), c)
	}
	return c.result
}

func isSuper(expression js.IExpr) bool {
	return string(jsast.Literal(expression)) == "super"
}

// callForeign assumes that a dependency which is given a function wraps it, and passes the same arguments on.
func (a *analysis) callForeign(c call) {
	a.add(c.result, a.foreign)
	for _, arg := range c.args {
		a.each(arg, func(v *value) {
			if v.onCall != nil {
				a.add(c.result, v)
			}
		})
	}
}

// callBuiltInMethod follows values through the methods of functions, promises and lists.
func (a *analysis) callBuiltInMethod(name string, c call) {
	lists := func() *cell {
		only := new(cell)
		a.each(c.this, func(v *value) {
			if v.isList {
				a.add(only, v)
			}
		})
		return only
	}
	switch name {
	case "call":
		a.apply(c.this, call{c.arg(0), c.argsFrom(1), c.result})
	case "apply":
		a.apply(c.this, call{c.arg(0), a.spread(c.arg(1)), c.result})
	case "bind":
		a.add(c.result, a.bound(c))
	case "then":
		a.apply(c.arg(0), call{args: []*cell{c.this}, result: c.result})
	case "catch", "finally":
		a.flow(c.this, c.result)
	case "push", "add":
		a.set(lists(), anyField, c.arg(0))
	case "set":
		a.set(lists(), anyField, c.arg(1))
	case "get", "at", "pop", "shift":
		a.flow(a.get(lists(), anyField), c.result)
	case "forEach", "map":
		a.flow(a.list([]*cell{a.invoke(c.arg(0), nil, a.get(lists(), anyField))}), c.result)
	}
}

// bound calls its target once, with cells that all callers share, so that f = f.bind(…) ends.
func (a *analysis) bound(bind call) *value {
	later := a.spread(nil)
	result := a.invoke(bind.this, bind.arg(0), slices.Concat(bind.argsFrom(1), later)...)
	return &value{onCall: func(c call) {
		for i, input := range later {
			a.flow(c.arg(i), input)
		}
		a.flow(result, c.result)
	}}
}
