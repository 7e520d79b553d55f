// Package coverage measures which lines and branches of a package's source its tests reach.
//
// It adds probes to a finished bundle, so the code is resolved, shaken and named as it is without them. A probe sets one
// byte of an array, which is read from an instance's memory when that ends: a call that crashes or times out needs no help.
package coverage

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"sync"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/cache"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

const arrayName = "__neuralisReached"

// The array starts with a marker to find it by and the number of its program. Its first probe says that the bundle has loaded.
var marker = sha256.Sum256([]byte(arrayName))

const loadProbe = len(marker) + 4

// sizeStep keeps the array's declaration the same through most edits, and so the compiler's checkpoints after it.
const sizeStep = 4096

// A Collector adds up what the instances of one package's programs reach. It is safe for concurrent use.
type Collector struct {
	files *vfs.Files
	dir   string

	mutex    sync.Mutex
	sources  map[string]*source // by path within the package
	programs []program
}

// A program says where a bundle's probes are. Its fields are exported for the cache.
type program struct {
	Probes     map[string]map[int]int // by file, and by each of its source's regions that the bundle holds
	Size       int                    // of the array
	Insertions []bundle.Insertion
	Unfollowed []string // the files that probes would break
}

// NewCollector returns a collector for the package in dir.
func NewCollector(files *vfs.Files, dir string) *Collector {
	return &Collector{files: files, dir: dir, sources: map[string]*source{}}
}

// Instrument returns the program with probes. The only error is the context's.
func (c *Collector) Instrument(ctx context.Context, bundled *bundle.Program) (*bundle.Program, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	names := slices.AppendSeq(scriptsBelowSrc(c.files, c.dir), maps.Keys(bundled.Hashes))
	if err := c.readSources(ctx, slices.Compact(slices.Sorted(slices.Values(names)))); err != nil {
		return nil, err
	}
	keys := map[string]string{}
	for name := range bundled.Hashes {
		if file := c.sources[name]; file != nil && !file.IsHelper && file.Fault == "" {
			keys[name] = file.Key
		}
	}
	p := cache.Scan(ctx, fmt.Sprint("probes", keys), bundled.Source, func() program { return c.placeProbes(bundled, keys) })
	for _, name := range p.Unfollowed {
		c.sources[name].Fault = "it has syntax that coverage cannot follow, such as a chain of over 1,000 operators"
	}
	header := append(binary.LittleEndian.AppendUint32(slices.Clone(marker[:]), uint32(len(c.programs))), 1)
	var numbers []byte
	for _, b := range header {
		numbers = fmt.Appendf(numbers, "%d,", b)
	}
	declaration := fmt.Sprintf("var %s = new globalThis.Uint8Array(%d); %[1]s.set([%[3]s]); ", arrayName, (p.Size/sizeStep+1)*sizeStep, numbers)
	c.programs = append(c.programs, p)
	return bundled.WithInsertions(slices.Insert(p.Insertions, 0, bundle.Insertion{Offset: bundled.AuthorsParts()[0].Start, Text: declaration})), nil
}

// placeProbes plans the probes of the files that are keys of measured.
func (c *Collector) placeProbes(bundled *bundle.Program, measured map[string]string) program {
	p := program{Probes: map[string]map[int]int{}, Size: loadProbe + 1}
	for name := range measured {
		p.Probes[name] = map[int]int{}
	}
	for _, part := range bundled.AuthorsParts() {
		if p.Probes[part.File] != nil {
			p.addProbes(c.sources[part.File], part, bundled.SourceMap())
		}
	}
	for _, probes := range p.Probes {
		if _, loadsOnDemand := probes[0]; !loadsOnDemand {
			probes[0] = loadProbe
		}
	}
	return p
}

// addProbes adds the insertions for one part of a file, unless they would break it.
func (p *program) addProbes(file *source, part bundle.Part, sourceMap bundler.SourceMap) {
	m := newMapped(part.Code, part.Start, sourceMap, part.Holds)
	first := p.Size
	p.Size += len(m.regions)
	for id, r := range m.regions[1:] {
		found := 0
		if r.kind != function || part.Start+m.tokens[r.head].Start != part.Wrapper {
			found = file.find(m.landmark(r), p.Probes[part.File])
		}
		if found >= 0 {
			p.Probes[part.File][found] = first + id + 1
		}
	}
	var insertions []bundle.Insertion
	var probed []byte
	copied := 0
	for _, added := range m.insertions {
		text := added.before
		if added.region >= 0 {
			text += fmt.Sprintf("%s[%d]=1%s", arrayName, first+added.region, added.after)
		}
		insertions = append(insertions, bundle.Insertion{Offset: part.Start + added.offset, Text: text})
		probed, copied = append(append(probed, part.Code[copied:added.offset]...), text...), added.offset
	}
	if _, err := jsast.Parse(append(probed, part.Code[copied:]...)); err != nil {
		p.Unfollowed = append(p.Unfollowed, part.File)
		return
	}
	p.Insertions = append(p.Insertions, insertions...)
}

// Read adds what an instance has reached, given its memory. It ignores an instance without probes.
func (c *Collector) Read(memory []byte) {
	start := bytes.Index(memory, marker[:])
	if start < 0 || len(memory)-start < loadProbe {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	array := memory[start:]
	number := int(binary.LittleEndian.Uint32(array[len(marker):]))
	if number >= len(c.programs) || len(array) < c.programs[number].Size {
		return
	}
	for name, probes := range c.programs[number].Probes {
		file := c.sources[name]
		reached := make([]bool, len(file.Regions))
		for id, r := range file.Regions {
			if probe, ok := probes[id]; ok {
				reached[id] = array[probe] != 0
			} else if r.Kind == continuation { // the statement before it did nothing, and was shaken out
				reached[id] = reached[r.Parent]
			}
			if reached[id] {
				file.hits[id]++
			}
		}
	}
}

// Report returns what has been reached so far. The only error is the context's.
func (c *Collector) Report(ctx context.Context) (*Report, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.readSources(ctx, scriptsBelowSrc(c.files, c.dir)); err != nil {
		return nil, err
	}
	report := &Report{}
	for _, name := range slices.Sorted(maps.Keys(c.sources)) {
		if source := c.sources[name]; !source.IsHelper && (len(source.Lines) > 0 || source.Fault != "") {
			report.Files = append(report.Files, source.report())
		}
	}
	return report, nil
}
