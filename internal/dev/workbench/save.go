package workbench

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
	"neuralis/internal/document/jsontree"
	"neuralis/internal/files/atomicfile"
	"neuralis/internal/files/vfs"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/sandbox/suite"
)

const newTestingFile = "{\n  \"schema_version\": 1\n}\n"

// A NewTest is a draft that the author has named, and perhaps changed.
type NewTest struct {
	Name string `json:"name"`
	Test string `json:"test"`
}

// Saved says where a test was written.
type Saved struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Save runs a test and, if it passes, adds it to testing.json. The rest of the file stays as it was written.
func (b *Bench) Save(ctx context.Context, parent *sandbox.Host, test NewTest) (*Saved, error) {
	dir, path := parent.Package().Dir, parent.Package().Abs(scenario.FileName)
	before, err := readTesting(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	text, err := before.with(test)
	if err != nil {
		return nil, err
	}
	after, err := readTesting(ctx, dir, vfs.Overlay{path: text})
	if err != nil {
		return nil, err
	}
	added := after.file.Tests[len(after.file.Tests)-1]
	run := suite.NewRun(after.file, sandbox.Settings{}, false)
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
	return &Saved{scenario.FileName, at.Line}, atomicfile.WriteWithin(dir, path, []byte(text), 0o666)
}

// testSettings are those of `neuralis test`, without this server's caller and data.
func (b *Bench) testSettings(testing testingFile, chosen *scenario.Scenario) sandbox.Settings {
	flags := b.runner.Settings
	return sandbox.Settings{
		Scenario: chosen, Trust: cmp.Or(flags.Trust, chosen.Trust, testing.pkg.Trust), Timeout: flags.Timeout,
		FreshData: true, SkipWaits: true, Log: func(sandbox.Line) {},
	}
}

// with returns the file's text with one more test.
func (t testingFile) with(test NewTest) (string, error) {
	name := strings.TrimSpace(test.Name)
	if name == "" {
		return "", errors.New("the test needs a name")
	}
	written := jsontree.Parse("", []byte(test.Test))
	if !written.Is(document.Object) {
		return "", errors.New("the test is not a JSON object")
	}
	named := jsontree.Object()
	jsontree.Set(named, "name", jsontree.String(name))
	named.Children = append(named.Children, written.MembersExcept("name")...)

	file := cmp.Or(t.file, &scenario.File{Root: jsontree.Parse("", []byte(newTestingFile))})
	if slices.ContainsFunc(file.Tests, func(other *scenario.Test) bool { return other.Name == name }) {
		return "", fmt.Errorf("a test is named %s already; choose another name", diag.Quote(name))
	}
	text := file.Root.Place.Source.Text
	if tests := file.Root.Get("tests"); tests != nil {
		return document.Apply(text, tests.Append("", jsontree.Compact(named))), nil
	}
	return document.Apply(text, file.Root.Append("tests", jsontree.Compact(jsontree.Array(named)))), nil
}

func (t testingFile) isOnDisk(path string) bool {
	now, err := os.ReadFile(path)
	if t.file == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && string(now) == t.file.Root.Place.Source.Text
}

func failureOf(result *suite.Result) error {
	const shownChars = 200
	lines := []string{"the test fails:"}
	for _, failure := range result.Failures {
		line := strings.TrimSpace(failure.Step + " " + failure.Message)
		if failure.Actual != nil {
			line += ": got " + diag.Shorten(jsontree.Compact(failure.Actual), shownChars)
		}
		lines = append(lines, line)
	}
	return errors.New(strings.Join(lines, "\n"))
}
