package lint

// A value stands for every object that one expression creates, or for an object of the sandbox.
type value struct {
	fields   map[string]*cell
	inherits *cell           // its prototype, and what was spread into it
	own      map[string]bool // the fields that hide inherited ones
	onCall   func(call)      // nil unless it is a function
	path     string          // for ctx, globalThis and their members
	isList   bool            // an array, a Map or a Set
}

// anyField is the field for a computed name. It holds the values of all the others too.
const anyField = "*"

// A cell is the set of values that a variable, a field or an expression may have. A nil cell is always empty.
type cell struct {
	values    []*value
	listeners []func(*value)
}

type membership struct {
	cell  *cell
	value *value
}

type delivery struct {
	listener func(*value)
	value    *value
}

// A graph passes values between cells until nothing changes.
type graph struct {
	known map[membership]bool
	queue []delivery
	// budget is the number of deliveries left for the author's values. It keeps the work linear in the size of the code.
	// The sandbox's objects are few, and go on flowing after it is spent.
	budget int
}

func (g *graph) add(to *cell, v *value) {
	if g.known[membership{to, v}] {
		return
	}
	g.known[membership{to, v}] = true
	to.values = append(to.values, v)
	for _, listener := range to.listeners {
		if !g.send(listener, v) {
			break
		}
	}
}

// each calls listener with every value that the cell has or gets.
func (g *graph) each(from *cell, listener func(*value)) {
	if from == nil {
		return
	}
	from.listeners = append(from.listeners, listener)
	for _, v := range from.values {
		if !g.send(listener, v) {
			break
		}
	}
}

func (g *graph) send(listener func(*value), v *value) bool {
	if g.budget--; g.budget < 0 && v.path == "" {
		return false
	}
	g.queue = append(g.queue, delivery{listener, v})
	return true
}

func (g *graph) solve() {
	for len(g.queue) > 0 {
		next := g.queue[0]
		g.queue = g.queue[1:]
		next.listener(next.value)
	}
}

func (g *graph) flow(from, to *cell) {
	if to != nil {
		g.each(from, func(v *value) { g.add(to, v) })
	}
}

func (g *graph) holding(v *value) *cell {
	c := new(cell)
	g.add(c, v)
	return c
}

func (g *graph) union(cells ...*cell) *cell {
	all := new(cell)
	for _, c := range cells {
		g.flow(c, all)
	}
	return all
}

func (g *graph) field(object *value, name string) *cell {
	if object.fields == nil {
		object.fields = map[string]*cell{anyField: {}}
	}
	if object.fields[name] == nil {
		object.fields[name] = new(cell)
		g.flow(object.fields[name], object.fields[anyField])
	}
	return object.fields[name]
}
