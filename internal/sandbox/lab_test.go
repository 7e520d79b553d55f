package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// buildLab builds testdata/lab, once for all tests.
var buildLab = sync.OnceValues(func() (Built, error) {
	dir, err := os.MkdirTemp("", "lab")
	if err != nil {
		return Built{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	copyErr := testenv.CopySource(filepath.Join("testdata", "lab"), dir)
	pkg, loadErr := project.Load(context.Background(), vfs.New(nil), dir, project.Options{Bundle: bundle.Options{SourceMap: true}})
	backEnd, newErr := compiler.New(compiler.Embedded)
	if err := errors.Join(copyErr, loadErr, newErr); err != nil {
		return Built{}, err
	}
	result, err := build.Builder{Compiler: backEnd}.Build(context.Background(), pkg)
	if err == nil && result.Module == nil {
		err = fmt.Errorf("the lab was not built: %+v", result.Findings)
	}
	return Built{pkg.Package, result.Module, result.Routes, result.MapStack}, err
})

// labAs gives the lab package under another id and tier, in a folder of its own.
func labAs(t testing.TB, id string, trust kernel.Trust) Built {
	t.Helper()
	built, err := buildLab()
	if err != nil {
		t.Fatal(err)
	}
	pkg := kernel.Package{Tools: built.Package.Tools, Runtime: built.Package.Runtime, Provided: built.Package.Provided}
	pkg.ID, pkg.Trust, pkg.Dir = id, trust, t.TempDir()
	built.Package = &pkg
	return built
}

type lab struct {
	*Host
	t   testing.TB
	log strings.Builder
}

func openLab(t testing.TB, settings Settings, siblings ...Built) *lab {
	t.Helper()
	l := &lab{t: t}
	settings.Log = func(line Line) { l.log.WriteString(line.Format(diag.Style{})) }
	if settings.Scenario == nil && settings.Guard.Dial == nil {
		settings.Scenario = &scenario.Scenario{} // keeps every test off the network
	}
	var err error
	if l.Host, err = Open(t.Context(), append([]Built{labAs(t, "lab", kernel.Untrusted)}, siblings...), settings); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	return l
}

// as runs an experiment and gives the text of its result, after "failed: " if that is an error.
func (l *lab) as(session Session, experiment, input string) string {
	result := l.CallTool(l.t.Context(), "lab", fmt.Appendf(nil, `{"do": %q, "with": %s}`, experiment, input), session)
	var parsed struct{ Content []struct{ Text string } }
	if err := json.Unmarshal(result.JSON, &parsed); err != nil || len(parsed.Content) != 1 {
		return fmt.Sprintf("malformed: %s", result.JSON)
	}
	if result.IsError {
		return "failed: " + parsed.Content[0].Text
	}
	return parsed.Content[0].Text
}

// want runs an experiment, whose text must start so.
func (l *lab) want(experiment, input, start string) {
	l.t.Helper()
	if got := l.as(Session{}, experiment, input); !strings.HasPrefix(got, start) {
		l.t.Errorf("%s with %.80s gives %.300s\nwant %s", experiment, input, got, start)
	}
}

// logged checks what was logged since it was last called.
func (l *lab) logged(parts ...string) {
	l.t.Helper()
	for _, part := range parts {
		if !strings.Contains(l.log.String(), part) {
			l.t.Errorf("the log lacks %q:\n%s", part, &l.log)
		}
	}
	l.log.Reset()
}

func scenarioOf(t testing.TB, members string) *scenario.Scenario {
	t.Helper()
	var findings diag.List
	dir := testenv.Dir(t, map[string]string{scenario.FileName: `{"scenarios": {"s": {` + members + `}}}`})
	file := scenario.Read(&kernel.Package{Dir: dir}, &findings)
	if len(findings) > 0 {
		t.Fatalf("%+v", findings)
	}
	return file.Scenario("s")
}
