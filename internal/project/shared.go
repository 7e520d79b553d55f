package project

import (
	"reflect"
)

// Shared returns the package's one value of type T, which starts as the zero value. It lets a stage that imports
// this package keep its work for the next caller. T does its own locking.
func Shared[T any](p *Package) *T {
	value, _ := p.shared.LoadOrStore(reflect.TypeFor[T](), new(T))
	return value.(*T)
}

// RefreshTypes brings existing editor types up to date, once. Every builder calls it.
func (p *Package) RefreshTypes() {
	p.typesOnce.Do(func() {
		_ = refreshTypes(p.Package) // a read-only checkout must still run; `neuralis types` reports the cause
	})
}
