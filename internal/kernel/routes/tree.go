package routes

// A Tree holds a table by the segments of its patterns, for a caller that has about as many paths as routes.
type Tree struct {
	ending Table
	next   map[string]*Tree // with every parameter under ":"
}

// Tree arranges the table.
func (t Table) Tree() *Tree {
	root := &Tree{next: map[string]*Tree{}}
	for _, route := range t {
		node := root
		for _, segment := range Segments(route.Pattern) {
			if segment[0] == ':' {
				segment = ":"
			}
			if node.next[segment] == nil {
				node.next[segment] = &Tree{next: map[string]*Tree{}}
			}
			node = node.next[segment]
		}
		node.ending = append(node.ending, route)
	}
	return root
}

// Along returns the routes that match a path, in the order in which they are tried.
func (t *Tree) Along(path []string) (found Table) {
	switch {
	case t == nil:
		return nil
	case len(path) == 0:
		found = append(found, t.ending...)
	default:
		if path[0] != ":" && path[0] != Wildcard {
			found = t.next[path[0]].Along(path[1:])
		}
		found = append(found, t.next[":"].Along(path[1:])...)
	}
	if rest := t.next[Wildcard]; rest != nil {
		found = append(found, rest.ending...)
	}
	return found
}
