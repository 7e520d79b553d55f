package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type shownFinding struct {
	Rule, Severity, Message, Hint, File string
	Line, Column                        int
}

func TestRuleExamples(t *testing.T) {
	for _, rule := range diag.Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			if strings.HasPrefix(rule.Command, "capability test") {
				testenv.Need(t, "python3")
			}
			failing := runExample(t, rule.Failing, "", rule.Command)
			i := slices.IndexFunc(failing, func(f shownFinding) bool { return f.Rule == rule.ID })
			if i < 0 {
				t.Errorf("the failing example does not break the rule; it gives %+v", failing)
			} else if failing[i].Hint == "" {
				t.Errorf("the finding has no hint: %+v", failing[i])
			}
			for _, finding := range runExample(t, rule.Passing, rule.BeforePassing, rule.Command) {
				if finding.Rule == rule.ID || finding.Severity == "error" {
					t.Errorf("the passing example gives %+v", finding)
				}
			}
		})
	}
}

func TestCheckAgreesWithBuildOnEveryExample(t *testing.T) {
	onlyInBuild := []string{
		"build/load-failed", "build/frozen-value", "build/large-module", // these need the engine
		"build/host-failed", // this needs the host's builder
		"ui/no-source",      // another bundler may make the module from other files
	}
	for _, rule := range diag.Rules() {
		if !strings.HasPrefix(rule.Command, "build") || slices.Contains(onlyInBuild, rule.ID) {
			continue
		}
		t.Run(rule.ID, func(t *testing.T) {
			check := "check"
			if strings.HasPrefix(rule.Command, "build ui") {
				check += " --trust first-party"
			}
			for _, example := range []diag.Example{rule.Failing, rule.Passing} {
				before := runExample(t, example, "", check)
				built := findingsOf(t, rule.Command)
				for _, checked := range [][]shownFinding{before, findingsOf(t, check)} {
					if got, want := ofBuildRules(checked), ofBuildRules(built); !slices.Equal(got, want) {
						t.Errorf("check gives %+v\nbuild gives %+v", got, want)
					}
				}
			}
		})
	}
}

// ofBuildRules drops the lints, and the severities, which `check` may raise.
func ofBuildRules(findings []shownFinding) (kept []shownFinding) {
	for _, finding := range findings {
		if rule := diag.Lookup(finding.Rule); strings.HasPrefix(rule.Command, "build") {
			finding.Severity = ""
			kept = append(kept, finding)
		}
	}
	return kept
}

func runExample(t *testing.T, example diag.Example, before, command string) []shownFinding {
	t.Helper()
	dir := testenv.Dir(t, map[string]string{"package.json": `{"name": "demo", "version": "1.0.0", "neuralis": {}}`})
	for _, file := range example {
		for _, path := range file.Paths() {
			testenv.Write(t, dir, map[string]string{path: file.Content()})
		}
		if file.Old {
			if err := os.Chtimes(filepath.Join(dir, file.Path), time.Time{}, time.Now().AddDate(0, 0, -1)); err != nil {
				t.Fatal(err)
			}
		}
		if file.Link != "" {
			path := filepath.Join(dir, file.Path)
			if err := os.Remove(path); err != nil {
				t.Fatal(err)
			}
			if err := os.Symlink(file.Link, path); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Chdir(dir)
	if before != "" {
		findingsOf(t, before)
	}
	return findingsOf(t, command)
}

func findingsOf(t *testing.T, command string) []shownFinding {
	t.Helper()
	var stdout, stderr bytes.Buffer
	args := slices.Concat([]string{"neuralis"}, strings.Fields(command), []string{"--format", "json"})
	Run(t.Context(), args, strings.NewReader(""), &stdout, &stderr)
	var report struct{ Diagnostics []shownFinding }
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		t.Fatalf("%v: %v\n%s%s", args, err, &stdout, &stderr)
	}
	return report.Diagnostics
}
