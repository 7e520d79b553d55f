package web_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

var (
	firstSeed    = flag.Int("seed", 1000, "the seed of the first program in TestSlowGeneratedPrograms")
	programCount = flag.Int("programs", 700, "the number of programs in TestSlowGeneratedPrograms")
)

func TestGeneratedPrograms(t *testing.T) {
	compareGenerated(t, embedded(t), 0, 70)
}

func TestSlowGeneratedPrograms(t *testing.T) {
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		const batch = 1400
		for done := 0; done < *programCount && !t.Failed(); done += batch {
			compareGenerated(t, with, *firstSeed+done, min(batch, *programCount-done))
		}
	})
}

// A grammar maps a rule's name to its alternatives, in which <name> stands for another rule.
type grammar map[string][]string

func readGrammar(t *testing.T) grammar {
	t.Helper()
	rules, name := grammar{}, ""
	for line := range strings.Lines(testenv.Read(t, "testdata", "generated", "grammar.txt")) {
		if line[0] == '#' || line[0] == '\n' {
			continue
		} else if line[0] != ' ' {
			name, line, _ = strings.Cut(line, ":")
		}
		if line = strings.TrimSpace(line); line != "" {
			rules[name] = append(rules[name], strings.Split(line, " | ")...)
		}
	}
	return rules
}

var ruleReference = regexp.MustCompile(`<[\w-]+>`)

// expand picks one of a rule's alternatives. Deep down, the first takes the place of any that goes deeper, so it must lead to an end.
func (g grammar) expand(name string, random *rand.Rand, depth int) string {
	choice := g[name][random.IntN(len(g[name]))]
	if depth > 4 && ruleReference.MatchString(choice) {
		choice = g[name][0]
	}
	return ruleReference.ReplaceAllStringFunc(choice, func(reference string) string {
		if inner := strings.Trim(reference, "<>"); g[inner] != nil {
			return g.expand(inner, random, depth+1)
		} else if inner == "empty" {
			return ""
		}
		return reference
	})
}

type program struct {
	seed  int
	setup string
	steps []string
}

func (g grammar) program(seed int) program {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	area := g["areas"][seed%len(g["areas"])]
	made := program{seed: seed, setup: g.expand(area+"-setup", random, 0)}
	for range 2 + random.IntN(7) {
		made.steps = append(made.steps, g.expand(area, random, 0))
	}
	return made
}

// A mismatch is a program whose answers differ.
type mismatch struct {
	program
	guest, node string
}

// mismatches runs the programs in both. An answer that ends at a named refusal need only be the start of Node's.
func mismatches(t *testing.T, with compiler.Compiler, programs []program) (found []mismatch, refused int) {
	t.Helper()
	var source strings.Builder
	source.WriteString("import { runAll, log, note, attempt, events, stream, timers, util, zlib, StringDecoder } from './prelude.js';\nexport const run = () => runAll([\n")
	for _, p := range programs {
		fmt.Fprintf(&source, "() => { %s\n", p.setup)
		for _, step := range p.steps {
			fmt.Fprintf(&source, "attempt(() => { %s });\n", step)
		}
		source.WriteString("},\n")
	}
	source.WriteString("]);")
	dir := filepath.Join(testenv.Root(), "guest", "web", "testdata", "generated")
	want := runInNode(t, append([]byte(`"use strict";`), bundleModules(t, dir, source.String(), false)...), "run")
	got := guesttest.Open(t, with, bundleModules(t, dir, source.String(), true)).Lines(t, "run")
	if i := slices.IndexFunc(got, func(line string) bool { return !strings.HasPrefix(line, "> ") }); i >= 0 {
		t.Fatalf("the guest logged this during the seed %d:\n%s", programs[min(i, len(programs)-1)].seed, strings.Join(got[i:min(i+5, len(got))], "\n"))
	}
	if len(got) != len(programs) || len(want) != len(programs) {
		t.Fatalf("%d programs from the seed %d gave %d answers, and %d in Node", len(programs), programs[0].seed, len(got), len(want))
	}
	for i, p := range programs {
		if before, _, isRefused := strings.Cut(got[i], "REFUSED"); isRefused && strings.HasPrefix(want[i], strings.TrimRight(before, "; ")) {
			refused++
		} else if got[i] != want[i] {
			found = append(found, mismatch{p, got[i], want[i]})
		}
	}
	return found, refused
}

// shrink drops steps for as long as the answers still differ.
func shrink(t *testing.T, with compiler.Compiler, failing []mismatch) {
	t.Helper()
	for shrunk := true; shrunk; {
		var candidates []program
		for _, m := range failing {
			for i := range m.steps {
				candidates = append(candidates, program{m.seed, m.setup, slices.Delete(slices.Clone(m.steps), i, i+1)})
			}
		}
		if len(candidates) == 0 {
			return
		}
		smaller, _ := mismatches(t, with, candidates)
		for _, m := range smaller {
			failing[slices.IndexFunc(failing, func(known mismatch) bool { return known.seed == m.seed })] = m
		}
		shrunk = len(smaller) > 0
	}
}

func compareGenerated(t *testing.T, with compiler.Compiler, seed, count int) {
	t.Helper()
	rules, programs := readGrammar(t), make([]program, count)
	for i := range programs {
		programs[i] = rules.program(seed + i)
	}
	failing, refused := mismatches(t, with, programs)
	t.Logf("of %d programs from the seed %d, %d differ and %d end at a refusal", count, seed, len(failing), refused)
	if refused > count/10 {
		t.Error("too many programs were refused for the test to say much")
	}
	const maxReported = 30
	failing = failing[:min(len(failing), maxReported)]
	shrink(t, with, failing)
	for _, m := range failing {
		t.Errorf("-seed %d -programs 1\n%s\n%s\nguest: %s\n node: %s", m.seed, m.setup, strings.Join(m.steps, "\n"), m.guest, m.node)
	}
}
