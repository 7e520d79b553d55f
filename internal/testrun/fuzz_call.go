package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/project"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

const (
	maxKeptRequests = 200
	hangKey         = "time-out"
)

// A bug is why a call failed. Two with the same key count as one.
type bug struct {
	key, message string
	place        diag.Place
	hasLine      bool // else the place is the handler's file
}

// An observation is what came of some calls in a row. Only the last can have failed.
type observation struct {
	inputs   []*document.Value
	wasError []bool // for each input

	bug *bug // nil if the call was sound, or not judged
	// A call is not judged after a request that no mock answers, if a lent answer may be why it failed, or if it throws for want of a secret.
	unmocked    string
	lacksSecret bool

	loan string // the first answer that was lent to the last call, in words

	requests []sandbox.HostCall // the first ones
	read     map[string]bool    // the paths of the files and folders that were read
}

func (o *observation) isOver() bool { return o.bug != nil || o.unmocked != "" || o.lacksSecret }

func (o *observation) shows(key string) bool { return o.bug != nil && o.bug.key == key }

// missingSecret recognises what guest/layer/secrets throws.
var missingSecret = regexp.MustCompile(`the secret \w+ is not set for this project`)

// A trial is a fresh instance with fresh data, and what has come of its calls.
type trial struct {
	*observation
	fuzzer *fuzzer
	host   *sandbox.Host
	from   *origin
	limit  time.Duration

	// These are of the current call.
	stop           context.CancelFunc
	lender         *lender
	stack, causes  string
	written        []string
	problem, cause string // a line of the log that fails the call: in words, and as it was logged
}

// settingsFor returns the settings under which a probe runs.
func (f *fuzzer) settingsFor(p probe, limit time.Duration) sandbox.Settings {
	settings := f.suite.Settings
	settings.Scenario, settings.Timeout = f.scenarioFor(p), limit
	settings.DataDir = ""  // the origin has the files
	settings.Secrets = nil // generated arguments must not teach the run's masker
	return settings
}

// begin opens a trial, whose host the caller must close. The settings must have a scenario.
func (f *fuzzer) begin(settings sandbox.Settings, from *origin) (_ *trial, err error) {
	t := &trial{observation: &observation{read: map[string]bool{}}, fuzzer: f, from: from, limit: settings.Timeout}
	settings.FreshData, settings.SkipWaits, settings.RawErrors = true, true, false
	settings.Log, settings.Watch, settings.Trace, settings.FallbackMock = t.log, t.watch, nil, t.borrow
	t.host, err = f.suite.Programs.Start(settings)
	return t, err
}

// observe makes a list of calls in a trial of their own. Its error is the environment's fault.
func (f *fuzzer) observe(ctx context.Context, settings sandbox.Settings, inputs []*document.Value, from *origin) (*observation, error) {
	t, err := f.begin(settings, from)
	if err != nil {
		return nil, err
	}
	defer t.host.Close()
	for _, input := range inputs {
		if t.call(ctx, input); t.isOver() {
			break
		}
	}
	return t.observation, ctx.Err()
}

func (t *trial) log(line sandbox.Line) {
	if problem := problemIn(line, t.fuzzer.pkg.ID); problem != "" && t.problem == "" {
		t.problem, t.cause = problem, line.Text
	} else if line.Package == t.fuzzer.pkg.ID && line.Level == "error" {
		t.stack, t.causes = line.Text, line.Detail // a throw is logged last
	}
}

// borrow returns the trial's own copy of the mock that the lender chose, which may be one that fails.
func (t *trial) borrow(call sandbox.HostCall) *scenario.Mock {
	if mock := t.lender.lend(call); mock != nil {
		return t.host.Scenario().Mocks[slices.Index(t.from.scenario.Mocks, mock)]
	}
	return nil
}

func (t *trial) watch(call sandbox.HostCall) {
	switch {
	case call.Unanswered:
		t.unmocked = cmp.Or(t.unmocked, t.host.Secrets().Mask(describeRequest(call)))
		t.stop()
	case call.Mock != nil && len(t.requests) < maxKeptRequests:
		t.requests = append(t.requests, call)
		t.lender.noteAnswer(call.Mock)
	case strings.HasPrefix(call.Function, "data.") && call.Error == "" && call.Package == t.fuzzer.pkg.ID:
		if t.read[call.Target] = true; call.Function == "data.write" {
			t.written = append(t.written, call.Target)
		}
	}
}

// undoWrites puts back the files that the last call wrote.
func (t *trial) undoWrites(original map[string]string) (err error) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(t.written))) {
		if content, ok := original[path.Clean(name)]; ok {
			err = errors.Join(err, t.host.Data().Write(name, content))
		} else if failed := os.Remove(filepath.Join(t.host.Data().Path, name)); !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

func (t *trial) call(ctx context.Context, input *document.Value) {
	ctx, t.stop = context.WithCancel(ctx)
	defer t.stop()
	f, started := t.fuzzer, time.Now()
	t.stack, t.written, t.lender = "", nil, newLender(t.from, input, f.tool.InputSchema)
	result := t.host.CallTool(ctx, f.tool.Name, []byte(document.Compact(input)), t.from.session)
	t.inputs, t.wasError = append(t.inputs, input), append(t.wasError, result.IsError)
	switch crash := result.Crash; {
	case t.unmocked != "":
	case crash != nil && time.Since(started) >= t.limit:
		t.bug = f.newBug(crash.Error(), t.stack)
		t.bug.key = hangKey
	case crash != nil && missingSecret.MatchString(crash.Error()):
		t.lacksSecret = true
	case crash != nil && strings.HasPrefix(t.stack, crash.Error()):
		t.bug = f.newBug(crash.Error(), t.stack)
		t.bug.message += t.causes
	case crash != nil: // any stack is of an error that the handler logged itself
		t.bug = f.newBug(crash.Error(), "")
	case t.problem != "":
		t.bug = f.newBug(t.problem, t.cause)
	}
	t.loan = t.lender.loan
	if t.lender.doubted != "" && (t.bug != nil || len(t.written) > 0) { // a later call could trip over what this one wrote
		t.bug, t.unmocked = nil, t.host.Secrets().Mask(t.lender.doubted)
	}
	f.hasJudged = f.hasJudged || t.unmocked == "" && !t.lacksSecret && !result.Refused
}

func describeRequest(call sandbox.HostCall) string {
	return strings.TrimSpace(call.Callee + " " + call.Method + " " + call.Target)
}

// particulars are the parts of a message that tend to come from the input.
var particulars = regexp.MustCompile(`(?s)\d+|["'].*`)

// newBug tells bugs apart by the author's line. Without one, it goes by how the message starts.
func (f *fuzzer) newBug(message, stack string) *bug {
	for line := range strings.SplitSeq(stack, "\n") {
		frame, ok := compiler.ParseFrame(line)
		if !ok || bundler.IsDependency(frame.File) || !f.pkg.Files.Exists(f.pkg.Abs(frame.File)) {
			continue
		}
		source := bundler.NewReporter(f.pkg.Files, f.pkg.Dir).Source(frame.File)
		start := bundler.Origin{Line: frame.Line, Column: frame.Column - 1}.Offset(source)
		return &bug{fmt.Sprintf("%s:%d:%d", frame.File, frame.Line, frame.Column), message, source.Span(start, start), true}
	}
	kind := strings.ReplaceAll(message, diag.Quote(f.tool.Name), "")
	if !strings.HasPrefix(kind, "the ") { // it is the handler's own, and not the sandbox's
		kind = errorName.FindString(kind)
	}
	return &bug{particulars.ReplaceAllString(kind, ""), message, f.Place, false}
}

var errorName = regexp.MustCompile(`^\w*Error\b`)

func handlerPlace(pkg *project.Package, tool *kernel.Tool) diag.Place {
	handlers, _ := pkg.Handlers() // the build has reported their faults
	if i := slices.IndexFunc(handlers.Tools, func(file string) bool { return routes.Name(file) == tool.Name }); i >= 0 {
		return bundler.NewReporter(pkg.Files, pkg.Dir).Source(handlers.Tools[i]).Span(0, 0)
	}
	return tool.Document.Place
}
