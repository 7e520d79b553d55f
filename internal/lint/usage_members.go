package lint

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

const (
	contextPath = "ctx"
	globalPath  = "globalThis"
)

// The graph's budget: a base, and more for each expression.
const (
	baseBudget          = 500_000
	budgetPerExpression = 20
)

// An analysis builds the graph of a script, and collects the reads of the wanted paths.
type analysis struct {
	graph
	script    *jsast.Script
	wanted    map[string]bool   // a global's path starts with globalThis here
	owners    map[string]*value // the objects on the way to a wanted path
	globals   map[string]bool
	variables map[*js.Var]*cell
	foreign   *value // anything from a dependency, or a global that is not wanted
	state     *cell  // what init returns
	function  *function
	mentions  []mention
}

// members finds the paths that are read as a member of an object.
func members(script *jsast.Script, paths []string, globals map[string]bool) []mention {
	a := &analysis{
		graph:  graph{known: map[membership]bool{}, budget: baseBudget},
		script: script, globals: globals, function: &function{}, state: new(cell),
		wanted: map[string]bool{}, variables: map[*js.Var]*cell{},
		owners: map[string]*value{contextPath: {path: contextPath}, globalPath: {path: globalPath}},
	}
	a.foreign = &value{onCall: a.callForeign}
	for _, path := range paths {
		if !strings.HasPrefix(path, contextPath+".") {
			path = globalPath + "." + path
		}
		a.wanted[path] = true
		for i := range path {
			if path[i] == '.' || path[i] == '(' {
				a.owners[path[:i]] = &value{path: path[:i]}
			}
		}
	}
	for path, result := range a.owners {
		if callee, isResult := strings.CutSuffix(path, "()"); isResult {
			a.owners[callee].onCall = func(c call) { a.add(c.result, result) }
		}
	}
	jsast.Walk(script.Tree, a.visit)
	a.solve()
	return a.mentions
}

// A key names a member. Without a token, reading it is not reported.
type key struct {
	name  string
	token []byte
}

func keyOf(expression js.IExpr) key {
	if token := jsast.Literal(expression); token != nil {
		return key{jsast.Unquote(token), token}
	}
	return key{name: anyField}
}

func (a *analysis) propertyKey(name *js.PropertyName) key {
	if name.IsComputed() {
		a.eval(name.Computed)
		return keyOf(name.Computed)
	}
	return keyOf(name.Literal)
}

// access splits object.name and object[name], and evaluates the object.
func (a *analysis) access(expression js.IExpr) (object *cell, member key, ok bool) {
	owner, name := jsast.Member(expression)
	if owner == nil {
		return nil, key{}, false
	} else if jsast.Is[*js.IndexExpr](expression) {
		a.eval(name)
	}
	return a.eval(owner), keyOf(name), true
}

func (a *analysis) read(from *cell, member key) *cell {
	result, objects := new(cell), a.union(from)
	a.each(objects, func(object *value) {
		if object == a.foreign {
			a.add(result, object)
			return
		}
		a.flow(a.field(object, member.name), result)
		if !object.own[member.name] {
			a.flow(object.inherits, objects)
		}
		if object.path == "" {
			return
		}
		path := object.path + "." + member.name
		if owner := a.owners[path]; owner != nil {
			a.add(result, owner)
		}
		if member.token != nil && (a.wanted[path] || a.wanted[object.path+".*"]) {
			if offset, ok := a.script.Offset(member.token); ok {
				a.mentions = append(a.mentions, mention{strings.TrimPrefix(path, globalPath+"."), offset})
			}
		}
	})
	return result
}

func (a *analysis) get(from *cell, name string) *cell {
	return a.read(from, key{name: name})
}

func (a *analysis) set(objects *cell, name string, from *cell) {
	a.each(objects, func(object *value) { a.flow(from, a.field(object, name)) })
}

func (a *analysis) variable(v *js.Var) *cell {
	v = jsast.Binding(v)
	if a.variables[v] != nil {
		return a.variables[v]
	}
	c := new(cell)
	a.variables[v] = c
	switch name := string(v.Data); {
	case v.Decl != js.NoDecl, name == "undefined":
	case name == globalPath:
		a.add(c, a.owners[globalPath])
	case a.globals[name]:
		a.flow(a.get(a.holding(a.owners[globalPath]), name), c)
	default:
		a.add(c, a.foreign)
	}
	return c
}
