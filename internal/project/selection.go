package project

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// A Selection is the packages that a command works on. One package is a list of one. Its paths are absolute.
type Selection struct {
	WorkDir vfs.WorkDir
	Roots   []string // the folders that the arguments name
	Dirs    []string
	// Several is false only for one argument that is itself the package, so a report keeps its shape when a workspace gains a member.
	Several bool
	Skipped []Skipped

	unlisted map[string]bool
}

// Skipped is a folder that a command names in its report, and does not work on.
type Skipped struct{ Dir, Reason string }

// Shown returns a path as users see it.
func (s *Selection) Shown(path string) string {
	return diag.Printer{Dir: s.WorkDir.Abs(".")}.Relative(path)
}

// Prefix goes before a message about one of the packages. It is "" unless there are several.
func (s *Selection) Prefix(dir string) string {
	if !s.Several {
		return ""
	}
	return diag.Printable(s.Shown(dir)) + ": "
}

// Blame names the package in an error, if there are several.
func (s *Selection) Blame(dir string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s%w", s.Prefix(dir), err)
}

// Skip moves each package for which reason returns a text to Skipped. It is an error if none is left.
func (s *Selection) Skip(reason func(dir string) string) error {
	text := "no package is left to work on:"
	s.Dirs = slices.DeleteFunc(slices.Clone(s.Dirs), func(dir string) bool {
		why := reason(dir)
		if why != "" {
			s.Skipped, text = append(slices.Clip(s.Skipped), Skipped{dir, why}), text+"\n  "+s.Prefix(dir)+why
		}
		return why != ""
	})
	if len(s.Dirs) == 0 {
		return errors.New(text)
	}
	return nil
}

// SkipUnlisted is for commands that write or run code. Those that only judge take every package, since a host would load it.
func (s *Selection) SkipUnlisted() error {
	return s.Skip(func(dir string) string {
		switch {
		case !s.unlisted[dir]:
			return ""
		case IsDeployed(dir):
			return "it is a deployed copy"
		}
		return "the workspace's patterns leave it out; name it to take it"
	})
}

// List returns the packages' folders, each on a new line, for the end of a message.
func (s *Selection) List(dirs []string) string {
	var text strings.Builder
	for _, dir := range dirs {
		text.WriteString("\n  " + diag.Printable(s.Shown(dir)))
	}
	return text.String()
}

// Report calls work for each package, and combines the reports.
func (s *Selection) Report(ctx context.Context, verb string, work func(ctx context.Context, dir string) (diag.Report, error)) (diag.Report, error) {
	reports, err := Each(ctx, s, work, nil)
	if err != nil {
		return diag.Report{}, err
	}
	return s.Combine(verb, reports), nil
}

type packageEntry struct {
	Dir     string `json:"dir"`
	OK      bool   `json:"ok"`
	Skipped bool   `json:"skipped,omitempty"`
}

// Combine makes one report of those of Dirs. For several, the summary is a verb and a count, such as "built 2 of 3 packages".
func (s *Selection) Combine(verb string, reports []diag.Report) diag.Report {
	if !s.Several {
		return reports[0]
	}
	dirs, done := slices.Clone(s.Dirs), 0
	for _, skipped := range s.Skipped {
		dirs, reports = append(dirs, skipped.Dir), append(reports, diag.Report{Skipped: true, Summary: "skipped: " + skipped.Reason})
	}
	all := diag.Report{Strict: reports[0].Strict}
	var notices []string
	var result struct {
		Packages []diag.Merged `json:"packages"`
	}
	for i, report := range reports {
		all.Findings.Add(report.Findings...)
		all.Failed = all.Failed || report.Failed
		all.Details = append(all.Details, s.Prefix(dirs[i])+report.Summary)
		for _, line := range report.Details {
			all.Details = append(all.Details, diag.Indent(line, "  "))
		}
		if report.Notice != "" && !slices.Contains(notices, report.Notice) {
			notices = append(notices, report.Notice)
		}
		result.Packages = append(result.Packages, diag.Merged{report.Result, packageEntry{s.Shown(dirs[i]), report.OK(), report.Skipped}})
		if report.OK() && !report.Skipped {
			done++
		}
	}
	count := diag.Count(len(reports), "package")
	if done < len(reports) {
		count = fmt.Sprint(done, " of ", count)
	}
	all.Summary, all.Notice, all.Result = verb+" "+count, strings.Join(notices, "\n"), result
	return all
}

// Each calls work for the packages in parallel, and returns the values in the packages' order. It also passes each to onDone,
// unless that is nil, in that order and on the caller's goroutine. The first error in that order cancels the rest, and names its package.
func Each[T any](ctx context.Context, s *Selection, work func(ctx context.Context, dir string) (T, error), onDone func(dir string, value T)) ([]T, error) {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	values, ends := make([]T, len(s.Dirs)), make([]chan error, len(s.Dirs))
	for i := range ends {
		ends[i] = make(chan error, 1)
	}
	var started atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(ends)) {
		workers.Go(func() {
			for i := started.Add(1) - 1; i < int64(len(ends)); i = started.Add(1) - 1 {
				err := ctx.Err()
				if err == nil {
					values[i], err = work(ctx, s.Dirs[i])
				}
				ends[i] <- err
			}
		})
	}
	for i, dir := range s.Dirs {
		if err := <-ends[i]; err != nil {
			return nil, s.Blame(dir, err)
		}
		if onDone != nil {
			onDone(dir, values[i])
		}
	}
	return values, nil
}
