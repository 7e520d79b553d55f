package trial

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/process"
	"neuralis/internal/safewrite"
)

//go:embed harness.py
var harness string

const (
	maxAnswer = 16 << 20
	maxOutput = 64 << 10
	// pipePatience is how long a process that the tool left behind may keep its output open.
	pipePatience = 200 * time.Millisecond
)

// A PythonResult is the outcome of one test.
type PythonResult struct {
	Name   string          `json:"name"`
	Tool   string          `json:"tool"`
	OK     bool            `json:"ok"`
	Actual *document.Value `json:"actual,omitempty"`
	Output string          `json:"output,omitempty"` // what the tool printed
	// Finding says why the test failed.
	Finding diag.Finding `json:"-"`
}

// Run runs each implementation test of a valid manifest in a fresh process, with its own time limit.
func (i *Python) Run(ctx context.Context, manifest capability.Manifest, limit time.Duration) ([]PythonResult, error) {
	tests := manifest.ImplementationTests()
	results := make([]PythonResult, len(tests))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n, test := range tests {
		group.Go(func() (err error) {
			results[n], err = i.runTest(ctx, manifest, test, limit)
			return err
		})
	}
	return results, group.Wait()
}

func (i *Python) runTest(ctx context.Context, manifest capability.Manifest, test capability.ImplementationTest, limit time.Duration) (PythonResult, error) {
	tool, _ := manifest.Tool(test.Get("tool").Str())
	config := &capability.Configuration{Values: test.Get("config")}
	filled := config.Tool(tool)
	if len(config.Refused) > 0 {
		refused := config.Refused[0]
		finding := ruleCapabilityTestFailed.At(config.Get(refused.Key).Place, "the test %s failed: %s", diag.Quote(test.Name), refused.Describe())
		return PythonResult{Name: test.Name, Tool: tool.Name(), Finding: finding.WithHint("change the value, or the tool's code")}, nil
	}
	call, err := i.call(ctx, job(filled, test), limit)
	if err != nil {
		return PythonResult{}, err
	}
	result := PythonResult{Name: test.Name, Tool: tool.Name(), Actual: call.answer.Get("result"), Output: call.output}
	place, hint := test.Place, "correct the tool's code, or the test's input and fixtures"
	var why string
	switch {
	case call.timedOut:
		why, hint = fmt.Sprintf("it timed out after %v", limit), "look for a loop or a wait in the tool, or raise --timeout"
	case call.answer == nil:
		why = "Python ended without a result: " + call.ending
	case result.Actual == nil:
		why, place = call.answer.Get("error").Str(), cmp.Or(lineOf(tool.Code(), call.answer.Get("line")), place)
	case !document.Equal(result.Actual, test.Get("expected")):
		why, place = difference(test.Get("expected"), result.Actual, "the result")
		hint = `correct the code or "expected"; the result was ` + diag.Shorten(document.Compact(result.Actual), 400)
	default:
		result.OK = true
		return result, nil
	}
	if len(config.Unresolved) > 0 {
		hint = fmt.Sprintf(`give %s a value in the test's "config"; or %s`, diag.Quote(config.Unresolved[0]), hint)
	}
	result.Finding = ruleCapabilityTestFailed.At(place, "the test %s failed: %s", diag.Quote(test.Name), diag.Shorten(why, 1000)).WithHint("%s", hint)
	return result, nil
}

// job is the harness's input.
func job(tool capability.Tool, test capability.ImplementationTest) string {
	data, _ := json.Marshal(map[string]any{ // none of these can fail to encode
		"file":         tool.Name() + ".py",
		"code":         document.TextOf(cmp.Or(tool.Code(), document.NewString(""))),
		"parameters":   append([]string{}, tool.ParameterNames()...),
		"input":        test.Input(),
		"variables":    cmp.Or(document.First(test.Value, "variables"), document.NewObject()),
		"dependencies": cmp.Or(test.Dependencies(), document.NewArray()),
	})
	return string(data)
}

// A call is one run of the harness.
type call struct {
	answer   *document.Value // nil if there is none, and then ending says why
	ending   string
	output   string
	timedOut bool
}

func (i *Python) call(ctx context.Context, job string, limit time.Duration) (call, error) {
	scratch, remove, err := safewrite.TempDir("python")
	if err != nil {
		return call{}, err
	}
	defer remove()
	answer, output := &cappedBuffer{limit: maxAnswer}, &cappedBuffer{limit: maxOutput}
	command := i.prepare(harness)
	command.Dir, command.WaitDelay = scratch, pipePatience
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(job), answer, output
	_, err = process.Run(ctx, limit, command)
	if failure, ok := errors.AsType[*process.Failure](err); ok && failure.TimedOut {
		return call{timedOut: true, output: string(output.data)}, nil
	} else if !ok && err != nil {
		return call{}, err
	}
	ending := command.ProcessState.String()
	if len(answer.data) == maxAnswer {
		ending = "it is larger than " + diag.Size(maxAnswer)
	}
	return call{answer: document.ParseValue("", answer.data), ending: ending, output: string(output.data)}, nil
}

// A cappedBuffer keeps the start of what is written, so that a tool that prints for ever costs nothing.
type cappedBuffer struct {
	data  []byte
	limit int
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	b.data = append(b.data, data[:min(len(data), b.limit-len(b.data))]...)
	return len(data), nil
}

// lineOf is the place of a line of a tool's code: in its .py file, or else the string that holds the code.
func lineOf(code, line *document.Value) diag.Place {
	number, ok := line.Float()
	switch source := code.Place.Source; {
	case !ok:
		return diag.Place{}
	case !strings.HasSuffix(source.Path, ".py"):
		return code.Place
	default:
		start, end := source.Line(max(int(number), 1))
		return source.Span(end-len(strings.TrimLeft(source.Text[start:end], " \t")), end)
	}
}

// difference words the first way in which two unequal values differ, and gives its place in the expected one.
func difference(expected, actual *document.Value, path string) (string, diag.Place) {
	switch {
	case expected.Is(document.Object) && actual.Is(document.Object):
		for _, member := range expected.Members() {
			if other := actual.Get(member.Key); other == nil || !document.Equal(member, other) {
				return difference(member, other, path+"["+diag.Quote(member.Key)+"]")
			}
		}
		if extra := actual.MembersExcept(expected.Keys()...); len(extra) > 0 {
			return fmt.Sprintf("%s has the key %s, which is not expected", path, diag.Quote(extra[0].Key)), expected.Place
		}
	case expected.Is(document.Array) && actual.Is(document.Array):
		if len(expected.Children) != len(actual.Children) {
			return fmt.Sprintf("%s has %s, and %d expected", path, diag.Count(len(actual.Children), "item"), len(expected.Children)), expected.Place
		}
		for i, item := range expected.Children {
			if !document.Equal(item, actual.Children[i]) {
				return difference(item, actual.Children[i], fmt.Sprintf("%s[%d]", path, i))
			}
		}
	}
	return fmt.Sprintf("%s is %s, and %s is expected", path, actual.Describe(), expected.Describe()), expected.Place
}

var ruleCapabilityTestFailed = diag.Define(diag.Rule{
	ID: "capability/test-failed", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.TestCapability,
	Summary:     "A Python tool fails its implementation test",
	Explanation: "It raised an exception, ran out of time, or returned anything but exactly \"expected\".",
	Failing:     example.ImplementationTest("2", "5"),
	Passing:     example.ImplementationTest("2", "4"),
})
