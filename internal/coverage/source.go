package coverage

import (
	"bytes"
	"context"
	"encoding/gob"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/cache"
	"neuralis/internal/jsast"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
)

// A source is one of the author's files, and what has reached it.
type source struct {
	analysis
	path, text string
	hits       []int // by region: the instances that reached it
	byLandmark map[landmark][]int
}

// isMeasured reports whether a path within the package is that of code, other than a test's or a dependency's.
func isMeasured(name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	suffixes := strings.Split(path.Base(name), ".")[1:]
	hasAny := func(list []string, words ...string) bool {
		return slices.ContainsFunc(list, func(word string) bool { return slices.Contains(words, word) })
	}
	// Deeper down, a folder named test may be part of a route.
	top := strings.Split(strings.TrimPrefix(name, "src/"), "/")[:1]
	return jsast.IsScript(name) && !hasAny(suffixes, "test", "spec", "d") && !hasAny(folders, "node_modules", "__tests__", "__mocks__") && !hasAny(top, "test", "tests")
}

// scriptsBelowSrc lists the files that count even if nothing imports them.
func scriptsBelowSrc(files *vfs.Files, dir string) (names []string) {
	for file := range files.Walk(filepath.Join(dir, "src")) {
		if name := bundler.RelativeName(dir, file); !strings.Contains(name, "/.") {
			names = append(names, name)
		}
	}
	return names
}

// readSources reads those of the named files that are measured and new to the collector.
// One entry of the cache has the analyses of all a package's files, so only those that have changed are transpiled.
func (c *Collector) readSources(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool { return c.sources[name] != nil || !isMeasured(name) })
	if len(names) == 0 {
		return nil
	}
	entry, known := cache.Key([]byte(self.Identity), []byte("coverage"), []byte(c.dir)), map[string]analysis{}
	if stored, ok := cache.Read(ctx, entry); ok {
		_ = gob.NewDecoder(bytes.NewReader(stored)).Decode(&known) // this build encoded it
	}
	settings := bundler.TSConfigs(c.files, c.dir, names)
	changed := map[string]string{} // the new keys
	for _, name := range names {
		file := &source{path: filepath.Join(c.dir, filepath.FromSlash(name))}
		file.text, _ = c.files.Confined(c.dir).ReadFile(file.path, math.MaxInt32) // Transpile reports a file that cannot be read
		if key := cache.Key([]byte(settings), []byte(file.text)); key != known[name].Key || known[name].Fault != "" {
			changed[name] = key
		}
		c.sources[name] = file
	}
	transpiled, err := bundle.Transpile(ctx, c.files, c.dir, slices.Sorted(maps.Keys(changed)))
	for name, file := range transpiled {
		known[name] = analyse(file, changed[name])
	}
	for _, name := range names {
		c.sources[name].adopt(known[name])
	}
	var encoded bytes.Buffer
	if len(transpiled) > 0 && gob.NewEncoder(&encoded).Encode(known) == nil {
		cache.Write(ctx, entry, encoded.Bytes())
	}
	return err
}

func (s *source) adopt(a analysis) {
	s.analysis, s.hits, s.byLandmark = a, make([]int, len(a.Regions)), map[landmark][]int{}
	for id, r := range a.Regions {
		at := landmark{r.Kind, r.First}
		s.byLandmark[at] = append(s.byLandmark[at], id)
	}
}

// find returns the region that one in a bundle stands for, among those that are not taken, or -1.
func (s *source) find(wanted landmark, taken map[int]int) int {
	isFree := func(id int) bool {
		_, isTaken := taken[id]
		return !isTaken
	}
	if wanted.start.Line == 0 {
		return -1
	} else if i := slices.IndexFunc(s.byLandmark[wanted], isFree); i >= 0 {
		return s.byLandmark[wanted][i]
	}
	// Bundling may drop a region's first token, as the namespace of `util.trim`.
	for id, r := range slices.Backward(s.Regions) {
		if r.Kind == wanted.kind && compareOrigins(r.First, wanted.start) <= 0 && compareOrigins(wanted.start, r.Last) <= 0 {
			if isFree(id) {
				return id
			}
			break
		}
	}
	return -1
}

func (s *source) report() File {
	file := File{Path: s.path, Fault: s.Fault}
	if s.Fault != "" {
		for i, line := range strings.Split(s.text, "\n") {
			if strings.TrimSpace(line) != "" {
				file.Lines = append(file.Lines, Line{Number: i + 1})
			}
		}
		return file
	}
	for _, line := range s.Lines {
		file.Lines = append(file.Lines, Line{line.Number, max(s.hits[line.Whole], s.hits[line.First])})
	}
	for _, arm := range s.Branches {
		arm.Hits = s.hits[arm.Region]
		file.Branches = append(file.Branches, arm.Branch)
	}
	return file
}
