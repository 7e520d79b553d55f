package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/live"
	"neuralis/internal/safewrite"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/secret"
	"neuralis/internal/testrun"
	"neuralis/internal/vfs"
)

const newTestingFile = "{\n  \"schema_version\": 1\n}\n"

// A newTest is a draft that the author has named, and perhaps changed.
type newTest struct {
	Name string `json:"name"`
	Test string `json:"test"`
}

// savedTest says where a test was written.
type savedTest struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Save runs a test and, if it passes, adds it to testing.json. The rest of the file stays as it was written.
func (b *workbench) Save(ctx context.Context, parent *sandbox.Host, test newTest) (*savedTest, error) {
	if err := live.CheckCurrent(ctx, parent); err != nil {
		return nil, err
	}
	dir, path := parent.Package().Dir, parent.Package().Abs(scenario.FileName)
	before, err := readTesting(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	text, err := before.with(test)
	if err != nil {
		return nil, err
	}
	if before.wouldLeak(test, parent.Secrets()) {
		return nil, fmt.Errorf("the test or its name has a key or a password that this server has seen; write %q in its place", dummyKey)
	}
	after, err := readTesting(ctx, dir, vfs.Overlay{path: text})
	if err != nil {
		return nil, err
	}
	added := after.file.Tests[len(after.file.Tests)-1]
	run := testrun.NewSuite(after.file, sandbox.Settings{}, false)
	run.Programs, run.Settings = parent.Programs(), b.testSettings(after, run.ScenarioOf(added.OwnScenario()))
	result, err := run.Test(ctx, added)
	if err != nil {
		return nil, err
	}
	if !result.OK() {
		return nil, failureOf(result)
	}
	if !before.isOnDisk(path) {
		return nil, fmt.Errorf("%s changed while the test ran, so nothing was saved; save it again", scenario.FileName)
	}
	at, _ := added.Value.Place.Range()
	return &savedTest{scenario.FileName, at.Line}, safewrite.WriteWithin(dir, path, []byte(text), 0o666)
}

// testSettings are those of `neuralis test`, without this server's caller and data.
func (b *workbench) testSettings(testing testingFile, chosen *scenario.Scenario) sandbox.Settings {
	flags := b.runner.Settings
	return sandbox.Settings{
		Scenario: chosen, Trust: cmp.Or(flags.Trust, chosen.Trust, testing.pkg.Trust), Timeout: flags.Timeout,
		FreshData: true, SkipWaits: true, RawErrors: true, Log: func(sandbox.Line) {},
	}
}

// with returns the file's text with one more test.
func (t testingFile) with(test newTest) (string, error) {
	name := strings.TrimSpace(test.Name)
	if name == "" {
		return "", errors.New("the test needs a name")
	}
	written := document.ParseValue("", []byte(test.Test))
	if !written.Is(document.Object) {
		return "", errors.New("the test is not a JSON object")
	}
	named := document.NewObject()
	document.SetMember(named, "name", document.NewString(name))
	named.Children = append(named.Children, written.MembersExcept("name")...)

	file := cmp.Or(t.file, &scenario.File{Root: document.ParseValue("", []byte(newTestingFile))})
	if t.hasTest(name) {
		return "", fmt.Errorf("a test is named %s already; choose another name", diag.Quote(name))
	}
	text := file.Root.Place.Source.Text
	if tests := file.Root.Get("tests"); tests != nil {
		return document.Apply(text, tests.Append("", document.Compact(named))), nil
	}
	return document.Apply(text, file.Root.Append("tests", document.Compact(document.NewArray(named)))), nil
}

// wouldLeak reports whether a test has a known secret that is neither a dummy nor in the file already.
func (t testingFile) wouldLeak(test newTest, secrets *secret.Masker) bool {
	text := test.Name + "\n" + test.Test
	return slices.ContainsFunc(secrets.FindKnown(text), func(match secret.Match) bool {
		value := text[match.Start:match.End]
		return !strings.HasPrefix(value, dummyKey) && !t.holds(value)
	})
}

func (t testingFile) holds(text string) bool {
	return t.file != nil && strings.Contains(t.file.Root.Place.Source.Text, text)
}

func (t testingFile) hasTest(name string) bool {
	return t.file != nil && slices.ContainsFunc(t.file.Tests, func(test *scenario.Test) bool { return test.Name == name })
}

func (t testingFile) isOnDisk(path string) bool {
	now, err := os.ReadFile(path)
	if t.file == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && string(now) == t.file.Root.Place.Source.Text
}

func failureOf(result *testrun.Result) error {
	const shownChars = 200
	lines := []string{"the test fails:"}
	for _, failure := range result.Failures {
		line := strings.TrimSpace(failure.Step + " " + failure.Message)
		if failure.Actual != nil {
			line += ": got " + diag.Shorten(document.Compact(failure.Actual), shownChars)
		}
		lines = append(lines, line)
	}
	return errors.New(strings.Join(lines, "\n"))
}
