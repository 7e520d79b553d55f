package profile

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"neuralis/internal/sandbox/plugin"
)

// A Profile holds the samples of a call, as a tree of stacks. The zero value is empty.
type Profile struct {
	root    node
	samples []sample
}

// A node is a frame under its callers.
type node struct {
	Frame
	caller  *node
	callees map[Frame]*node
	self    time.Duration
}

type sample struct {
	*node
	length time.Duration
}

// Add records that the guest spent so long in a stack.
func (p *Profile) Add(stack Stack, length time.Duration) {
	if len(stack) == 0 {
		stack = Stack{{plugin.Frame{Function: "(runtime)"}, Runtime}}
	}
	at := &p.root
	for _, frame := range slices.Backward(stack) {
		if at.callees == nil {
			at.callees = map[Frame]*node{}
		}
		if at.callees[frame] == nil {
			at.callees[frame] = &node{Frame: frame, caller: at}
		}
		at = at.callees[frame]
	}
	at.self += length
	p.samples = append(p.samples, sample{at, length})
}

// IsEmpty reports whether no call has run.
func (p *Profile) IsEmpty() bool { return len(p.samples) == 0 }

func (n *node) stack() (stack Stack) {
	for ; n.caller != nil; n = n.caller {
		stack = append(stack, n.Frame)
	}
	return stack
}

// function is the frame without its position, so that it is the same for all of a function's lines.
func (f Frame) function() Frame {
	f.Line, f.Column = 0, 0
	return f
}

// These are Profiler.ProfileNode and its parts, of the Chrome DevTools Protocol.
type (
	cpuNode struct {
		ID            int        `json:"id"`
		CallFrame     callFrame  `json:"callFrame"`
		HitCount      int        `json:"hitCount"`
		Children      []int      `json:"children,omitempty"`
		PositionTicks []lineHits `json:"positionTicks,omitempty"`

		callees map[Frame]*cpuNode
		hits    map[int]int // by line
	}
	callFrame struct {
		FunctionName string `json:"functionName"`
		ScriptID     string `json:"scriptId"`
		URL          string `json:"url"`
		LineNumber   int    `json:"lineNumber"` // from 0, as is the column
		ColumnNumber int    `json:"columnNumber"`
	}
	lineHits struct {
		Line  int `json:"line"` // from 1
		Ticks int `json:"ticks"`
	}
)

// A cpuTree has one node for each function under its callers, where a Profile has one for each position.
type cpuTree struct {
	dir     string
	nodes   []*cpuNode
	scripts map[string]int
	of      map[*node]*cpuNode
}

func (t *cpuTree) add(frame Frame) *cpuNode {
	call := callFrame{FunctionName: frame.Function, ScriptID: "0", LineNumber: frame.StartLine - 1, ColumnNumber: frame.StartColumn - 1}
	if frame.File != "" {
		t.scripts[frame.File] = cmp.Or(t.scripts[frame.File], len(t.scripts)+1)
		path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(t.dir, frame.File)), "/")
		call.ScriptID, call.URL = strconv.Itoa(t.scripts[frame.File]), (&url.URL{Scheme: "file", Path: path}).String()
	} else if frame.Kind == Global || frame.Kind == BuiltIn {
		call.FunctionName += " (" + string(frame.Kind) + ")"
	}
	added := &cpuNode{ID: len(t.nodes) + 1, CallFrame: call, callees: map[Frame]*cpuNode{}, hits: map[int]int{}}
	t.nodes = append(t.nodes, added)
	return added
}

func (t *cpuTree) find(n *node) *cpuNode {
	if t.of[n] == nil {
		caller, function := t.find(n.caller), n.function()
		if caller.callees[function] == nil {
			caller.callees[function] = t.add(function)
			caller.Children = append(caller.Children, caller.callees[function].ID)
		}
		t.of[n] = caller.callees[function]
	}
	return t.of[n]
}

// CPUProfile returns the profile as a .cpuprofile, for the package in the absolute directory dir.
func (p *Profile) CPUProfile(dir string) ([]byte, error) {
	tree := cpuTree{dir: dir, scripts: map[string]int{}, of: map[*node]*cpuNode{}}
	tree.of[&p.root] = tree.add(Frame{Frame: plugin.Frame{Function: "(root)"}})
	// A reader takes a sample to last until the next, so each has the time of its start, and one more ends the last.
	var ids []int
	var deltas []int64
	var elapsed time.Duration
	var stamped int64
	stamp := func(id int, at time.Duration) {
		ids, deltas, stamped = append(ids, id), append(deltas, at.Microseconds()-stamped), at.Microseconds()
	}
	for _, sample := range p.samples {
		// Some views count samples, so a long wait must be many.
		at, pieces := tree.find(sample.node), max(1, sample.length/plugin.SampleInterval)
		for i := range pieces {
			stamp(at.ID, elapsed+sample.length/pieces*i)
		}
		elapsed += sample.length
		at.HitCount += int(pieces)
		if sample.File != "" {
			at.hits[sample.Line] += int(pieces)
		}
	}
	stamp(tree.find(&node{Frame: Frame{Frame: plugin.Frame{Function: "(idle)"}}, caller: &p.root}).ID, elapsed)
	for _, at := range tree.nodes {
		for _, line := range slices.Sorted(maps.Keys(at.hits)) {
			at.PositionTicks = append(at.PositionTicks, lineHits{line, at.hits[line]})
		}
	}
	const start = 1_000_000 // in microseconds; DevTools takes 0 for a missing time
	return json.Marshal(map[string]any{"nodes": tree.nodes, "startTime": start, "endTime": start + stamped, "samples": ids, "timeDeltas": deltas})
}
