package lint

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
	"neuralis/internal/kernel/routes"
)

// callKnown models the functions whose code is not read: the dispatcher's, esbuild's helpers and a few of the language's.
func (a *analysis) callKnown(node *js.CallExpr, c call) bool {
	var member js.IExpr // for esbuild's helpers, which take an object and a member of it
	if len(node.Args.List) > 1 {
		member = node.Args.List[1].Value
	}
	switch name := jsast.Name(node.X); name {
	case "Object.freeze", "Object.seal", "Promise.resolve", "Promise.all", "__toCommonJS":
		a.flow(c.arg(0), c.result)
	case "Object.create":
		a.add(c.result, &value{inherits: c.arg(0)})
	case "Object.assign":
		sources := a.union(c.argsFrom(1)...)
		a.each(c.arg(0), func(target *value) { a.flow(sources, target.inherits) })
		a.flow(a.union(c.args...), c.result)
	case "__export":
		a.each(c.arg(1), func(getters *value) {
			for name := range getters.own {
				a.set(c.arg(0), name, a.invoke(a.field(getters, name), nil))
			}
		})
	case "__toESM":
		a.add(c.result, &value{inherits: c.arg(0)})
		a.set(c.result, "default", c.arg(0))
	case "__commonJS":
		module, exports := a.holding(&value{}), a.holding(&value{})
		a.set(module, "exports", exports)
		a.invoke(a.get(c.arg(0), anyField), nil, exports, module)
		exported := a.get(module, "exports")
		a.add(c.result, &value{onCall: func(require call) { a.flow(exported, require.result) }})
	case "__publicField":
		a.set(c.arg(0), keyOf(member).name, c.arg(2))
	case "__privateAdd", "__privateSet":
		a.set(c.arg(0), "#"+jsast.Name(member), c.arg(2))
		a.flow(c.arg(2), c.result)
	case "__privateGet":
		a.flow(a.get(c.arg(0), "#"+jsast.Name(member)), c.result)
		a.apply(c.arg(2), call{this: c.arg(0), result: c.result})
	case "__privateMethod":
		a.flow(c.arg(2), c.result)
	default:
		return a.register(node.X, c)
	}
	return true
}

// register calls a handler as guest/pdk/dispatch.ts does. It returns false unless callee is the dispatcher's.
func (a *analysis) register(callee js.IExpr, c call) bool {
	name := jsast.Name(callee)
	if jsast.Global(callee) != "" {
		name = strings.TrimRight(name, "0123456789") // esbuild numbers a name that a global has taken
	}
	switch name {
	case "addTool":
		a.invoke(c.arg(1), nil, nil, a.holding(a.owners[contextPath]))
	case "addLifecycle":
		byDefault := a.get(c.arg(0), "default")
		owner := a.union(c.arg(0), byDefault)
		a.apply(a.union(a.get(owner, "init"), byDefault), call{owner, []*cell{a.holding(a.owners[contextPath])}, a.state})
	case "addRoute":
		for _, method := range routes.Methods {
			a.invoke(a.get(c.arg(1), method), nil, nil, a.state)
		}
	default:
		return false
	}
	return true
}
