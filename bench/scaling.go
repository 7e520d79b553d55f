package main

import "path/filepath"

func (b *bench) validate() {
	const row = "`validate`, 200 tools"
	dir := b.withTools(200)
	costs := b.warm(10*quickRuns, b.process(dir, b.neuralis, "validate"))
	ajv := b.measure(2*slowRuns+1, b.process(b.home, "node", filepath.Join("peers", "ajv.mjs"), dir))
	b.faster(row, costs[0], "Node with AJV compiling the same schemas", ajv[0])
}

func (b *bench) scaling() {
	command := func(folder func(count int) string, args ...string) func(int) work {
		return func(count int) work { return b.process(folder(count), append([]string{b.neuralis}, args...)...) }
	}
	for _, row := range []struct {
		what string
		base int
		work func(count int) work
	}{
		{"`validate`, tools", 1000, command(b.withTools, "validate")},
		{"`check`, markdown files", 400, command(b.withFiles, "check", "--strict")},
		{"`check`, packages of five tools", 50, command(b.withPackages, "check", "--strict", ".")},
		{"`check --against`, tools", 500, command(b.withEarlierRelease, "check", "new", "--against", "old")},
		{"`build`, source files of 50 functions", 40, func(count int) work { return b.rebuild(b.withSource(count)) }},
		{"`build`, packages of a workspace", 5, command(b.withWorkspace, "build")},
		{"`test`, packages of a workspace", 5, command(b.withWorkspace, "test")},
		{"`test`, tests", 100, command(b.withTests, "test")},
		{"`test`, mocks, each called once", 200, command(b.withMocks, "test")},
	} {
		costs := b.warm(2*slowRuns+1, row.work(row.base), row.work(growthFactor*row.base))
		b.growth = append(b.growth, growth{row.what, row.base, costs[0], costs[1]})
	}
}
