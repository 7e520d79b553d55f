package main

import "path/filepath"

func (b *bench) validate() {
	dir := b.withTools(200)
	ajv := b.measure(2*slowRuns+1, process{dir: b.home, words: []string{"node", filepath.Join("peers", "ajv.mjs"), dir}})
	b.faster("`validate`, 200 tools", b.warm(dir, nil, "validate").time, "Node with AJV compiling the same schemas", ajv.time, 10)
}

func (b *bench) scaling() {
	for _, work := range []struct {
		what    string
		base    int
		measure func(count int) cost
	}{
		{"`validate`, tools", 100, func(count int) cost { return b.warm(b.withTools(count), nil, "validate") }},
		{"`validate`, tools", 1000, func(count int) cost { return b.warm(b.withTools(count), nil, "validate") }},
		{"`check`, markdown files", 400, func(count int) cost { return b.warm(b.withFiles(count), nil, "check", "--strict") }},
		{"`check`, packages of five tools", 50, func(count int) cost { return b.warm(b.withPackages(count), nil, "check", "--strict", ".") }},
		{"`build`, source files of 50 functions", 40, func(count int) cost { return b.rebuild(b.withSource(count)) }},
	} {
		b.growth = append(b.growth, growth{work.what, work.base, work.measure(work.base), work.measure(growthFactor * work.base)})
	}
}
