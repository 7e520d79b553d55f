package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/scaffold"
)

func (a *app) adopt(ctx context.Context, folder, id string) error {
	dir, err := project.Folder(a.dir, folder)
	if err != nil {
		return err
	}
	adoption, err := scaffold.Adopt(ctx, dir, id)
	if broken, ok := errors.AsType[*scaffold.BrokenError](err); ok {
		return a.reportAside(diag.Report{Findings: broken.Findings, Summary: "nothing was written"})
	} else if err != nil {
		return err
	}
	pkg := adoption.Package
	details := a.listChanges(dir, adoption.Changes)
	var faults, leftBehind []string
	others := 0
	for _, finding := range adoption.Findings {
		switch {
		case finding.Severity == diag.Error:
			faults = append(faults, "  "+a.inOneLine(finding))
		case lint.IsLeftBehind(finding):
			leftBehind = append(leftBehind, "  "+a.inOneLine(finding), "    "+diag.Printable(finding.Hint))
		case finding.Severity == diag.Warning:
			others++
		}
	}
	if len(leftBehind) > 0 {
		details = append(append(details, "does not carry over:"), leftBehind...)
	}
	if len(faults) > 0 {
		details = append(append(details, "errors to correct before it can ship:"), faults...)
	}
	next := "\n  neuralis check"
	if others > 0 {
		next += "    # has " + diag.Count(others, "other warning")
	}
	summary := fmt.Sprintf("adopted %s %s, with %s", pkg.ID, diag.Printable(pkg.Version), contentOf(pkg))
	if err := a.report(diag.Report{Summary: summary, Details: details}, diag.Text); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "\nNext, in that folder:%s\n", a.invocation.Rewrite(next+"\n  neuralis inspect"))
	return err
}

func (a *app) inOneLine(finding diag.Finding) string {
	place := a.printer(a.stdout).Relative(finding.Place.Path())
	if at, _ := finding.Place.Range(); at.Line > 0 {
		place += fmt.Sprint(":", at.Line)
	}
	return diag.Printable(place + ": " + finding.Message)
}

func contentOf(pkg *kernel.Package) string {
	var counts []string
	for _, files := range [][]*kernel.Markdown{pkg.Skills, pkg.Agents, pkg.Rules, pkg.Instructions, pkg.Docs} {
		if len(files) > 0 {
			counts = append(counts, diag.Count(len(files), strings.TrimSuffix(string(files[0].Category), "s")))
		}
	}
	if len(counts) == 0 {
		return "nothing that a host loads"
	}
	return strings.Join(counts, ", ")
}
