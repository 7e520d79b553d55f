package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

func (b *bench) validate() {
	const row = "`validate`, 200 tools"
	dir := b.withTools(200)
	costs := b.warm(10*quickRuns, b.process(dir, b.neuralis, "validate"))
	ajv := b.measure(2*slowRuns+1, b.process(b.home, "node", filepath.Join("peers", "ajv.mjs"), dir))
	b.faster(row, costs[0], "Node with AJV compiling the same schemas", ajv[0])
}

// A sized is some work on an input of any size.
type sized func(count int) work

// scaling has a row for each command whose input can grow. At its base size, a process's start is not most of the time.
func (b *bench) scaling() {
	key := filepath.Join(b.scratch, "release")
	b.output(b.scratch, b.neuralis, "keygen", "-o", key)
	pack := []string{"pack", "--key", key + ".key", "-o", "packed.tgz"}
	addAPI := []string{"add", "api", "api.json", "--all"}
	for _, row := range []struct {
		what string
		base int
		work sized
	}{
		{"`init --adopt`, markdown files", 800, b.afresh(b.withPlugin, "init", "--adopt")},
		{"`add tool`, tools that are there", 100, b.afresh(b.withHandlers, "add", "tool", "another")},
		{"`add tool --from`, tools", 100, b.afresh(b.withToolList, "add", "tool", "--from", "list.json", "--all")},
		{"`add api`, operations", 50, b.afresh(b.withAPI, addAPI...)},
		{"`add api --sync`, operations", 50, b.command(b.having(b.withAPI, addAPI...), "add", "api", "--sync")},
		{"`types`, tools", 500, b.command(b.withHandlers, "types")},
		{"`validate`, tools", 1000, b.command(b.withTools, "validate")},
		{"`inspect`, tools", 500, b.command(b.withTools, "inspect")},
		{"`check`, markdown files", 400, b.command(b.withFiles, "check", "--strict")},
		{"`check`, packages of five tools", 50, b.command(b.withPackages, "check", "--strict", ".")},
		{"`check`, routes", 100, b.command(b.withRoutes, "check")},
		{"`check`, findings in one source file", 1000, b.command(b.withWarnings, "check")},
		{"`check --types`, handlers", 100, b.command(b.withHandlers, "check", "--types")},
		{"`check --fix`, files to repair", 100, b.afresh(b.withSlips, "check", "--fix")},
		{"`check --against`, tools", 500, b.command(b.withEarlierRelease, "check", "new", "--against", "old")},
		{"`check --against`, values of one enum", 4000, b.command(b.withLongerEnum, "check", "new", "--against", "old")},
		{"`lsp`, tools, to an edit's findings", 200, func(count int) work { return b.editing(b.withTools(count)) }},
		{"`build`, source files of 50 functions", 40, func(count int) work { return b.rebuild(b.withSource(count)) }},
		{"`build`, packages of a workspace", 5, b.command(b.withWorkspace, "build")},
		{"`build ui`, components", 100, b.command(b.withComponents, "build", "ui")},
		{"`compile`, exports", 1000, b.command(b.withScript, "compile", "index.js")},
		{"`run`, kilobytes of arguments", 500, b.command(b.withArguments, "run", "tool", "tool0", "--args", "@arguments.json")},
		{"`test`, packages of a workspace", 5, b.command(b.withWorkspace, "test")},
		{"`test`, tests", 100, b.command(b.withTests, "test")},
		{"`test`, mocks, each called once", 200, b.command(b.withMocks, "test")},
		{"`test`, tests in TypeScript", 20, b.command(b.withTestFile, "test")},
		{"`test --coverage`, source files of 50 functions", 10, b.command(b.withTestedSource, "test", "--coverage")},
		{"`test --fuzz`, inputs", 100, func(count int) work {
			return b.command(b.withTests, "test", "--seed", "1", "--fuzz", strconv.Itoa(count))(1)
		}},
		{"`dev`, tools, to the first answer", 100, func(count int) work { return b.serving(b.withHandlers(count)) }},
		{"`mcp`, tools, to the first list", 100, func(count int) work { return b.listing(b.withHandlers(count)) }},
		{"`deploy`, tools", 100, b.afresh(b.withHandlers, "deploy", "--to", ".neuralis/host")},
		{"`pack`, tools", 100, b.command(b.withHandlers, pack...)},
		{"`verify`, tools", 500, b.command(b.having(b.withTools, pack...), "verify", "packed.tgz", "--key", key+".pub")},
		{"`capability publish`, tools that change", 200, b.afresh(b.withCapability, "capability", "publish", "new", "--registry", "registry")},
		{"`capability expand`, tools", 400, b.command(b.withCapability, "capability", "expand", "draft.json", "--registry", "registry")},
	} {
		costs := b.warm(slowRuns, row.work(row.base), row.work(growthFactor*row.base))
		b.growth = append(b.growth, growth{row.what, row.base, costs[0], costs[1]})
	}
}

func (b *bench) command(newFolder func(count int) string, args ...string) sized {
	return func(count int) work { return b.process(newFolder(count), append([]string{b.neuralis}, args...)...) }
}

// afresh is for a command that changes its input: each run gets a new folder.
func (b *bench) afresh(newFolder func(count int) string, args ...string) sized {
	return func(count int) work {
		return func() cost { return b.command(newFolder, args...)(count)() }
	}
}

// having runs a command, untimed, in each new folder.
func (b *bench) having(newFolder func(count int) string, args ...string) func(count int) string {
	return func(count int) string {
		dir := newFolder(count)
		b.output(dir, append([]string{b.neuralis}, args...)...)
		return dir
	}
}

func (b *bench) editing(dir string) work {
	return func() cost { return b.edit(dir, slowRuns) }
}

// serving times dev from its start to a tool's answer.
func (b *bench) serving(dir string) work {
	return func() cost {
		start := time.Now()
		address, stop := b.startDev(dir)
		_, err := callDev(address)
		b.check(err)
		return cost{time.Since(start), stop()}
	}
}

const listTools = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}}
{"jsonrpc": "2.0", "method": "notifications/initialized"}
{"jsonrpc": "2.0", "id": 2, "method": "tools/list"}
`

// listing times mcp from its start to its answer to tools/list.
func (b *bench) listing(dir string) work {
	return func() cost {
		server, start := exec.Command(b.neuralis, "mcp", dir), time.Now()
		in, inErr := server.StdinPipe()
		out, outErr := server.StdoutPipe()
		if b.check(errors.Join(inErr, outErr, server.Start())); b.err != nil {
			return cost{}
		}
		_, err := io.WriteString(in, listTools)
		var answer struct {
			ID     int
			Result struct{ Tools []struct{} }
		}
		for answers := json.NewDecoder(out); err == nil && answer.ID != 2; {
			err = answers.Decode(&answer)
		}
		elapsed := time.Since(start)
		if b.check(errors.Join(err, in.Close(), server.Wait())); len(answer.Result.Tools) == 0 {
			b.check(fmt.Errorf("mcp listed no tool of %s", dir))
		}
		return cost{elapsed, peakMemory(server.ProcessState)}
	}
}
