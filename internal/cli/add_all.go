package cli

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/safewrite"
	"neuralis/internal/scaffold"
)

const (
	// importLog, within a package, has the whole report of the last `add tool --all` that added something.
	importLog = ".neuralis/add-tools.log"

	maxListedNames = 4  // files of a folder, or tools that share a note
	maxListedNotes = 20 // of the tools' changes, and again of the other notes
)

func checkAllToolsArgs(args []string) error {
	if !slices.Equal(args, []string{"tool"}) {
		return errors.New("--all is for tools, and takes no name, as in `neuralis add tool --from tools.json --all`")
	}
	return nil
}

func (a *app) addAllTools(command *cobra.Command, part scaffold.Part, from, prefix string) error {
	if err := checkAddFlags(command, "tool"); err != nil {
		return err
	}
	for _, flag := range []string{"description", "tool"} {
		if command.Flags().Changed(flag) {
			return usageErrorf("--%s is for one tool, and does not go with --all", flag)
		}
	}
	dir, err := a.onePackage("add tool", nil)
	if err != nil {
		return err
	}
	if part.From, err = a.readToolList(from); err != nil {
		return err
	}
	result, err := scaffold.AddAllTools(command.Context(), dir, part, prefix)
	if broken, ok := errors.AsType[*scaffold.BrokenError](err); ok {
		return a.reportAside(diag.Report{Findings: broken.Findings, Summary: "nothing was added"})
	} else if err != nil {
		return err
	}
	if len(result.Added)+result.Present == 0 {
		a.complain(diag.Error, "nothing was added: every tool is left out\n  "+strings.Join(labelled("", result.LeftOut), "\n  "))
		return errReported
	}
	return a.reportImport(dir, result)
}

func (a *app) reportImport(dir string, result scaffold.Import) error {
	summary := "added " + diag.Count(len(result.Added), "tool")
	if result.Present > 0 {
		summary += fmt.Sprintf(", %d there already", result.Present)
	}
	if len(result.LeftOut) > 0 {
		summary += fmt.Sprintf(", %d left out", len(result.LeftOut))
	}
	leftOut := labelled("left out ", result.LeftOut)
	brief := scaffold.Changes{Created: byFolder(result.Created), Edited: result.Edited}
	brief.Notes = slices.Concat(firstNotes(sharedNotes(result.Added)), firstNotes(result.Notes))
	details := slices.Concat(a.listChanges(dir, brief), leftOut)
	if len(result.Added) > 0 {
		whole := a.listChanges(dir, result.Changes)
		for _, tool := range result.Added {
			whole = append(whole, labelled(tool.Name+": ", tool.Notes)...)
		}
		log := filepath.Join(dir, importLog)
		if err := safewrite.WriteWithin(dir, log, []byte(strings.Join(append(whole, leftOut...), "\n")+"\n"), 0o644); err != nil {
			a.warn("%v", err)
		} else {
			details = append(details, "each change to each tool is in "+diag.Printable(a.printer(a.stdout).Relative(log)))
		}
	}
	return a.report(diag.Report{Summary: summary, Details: details}, diag.Text)
}

func labelled(label string, texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, label+diag.Printable(text))
	}
	return lines
}

// byFolder puts a count in the place of a folder's files, where they are many.
func byFolder(files []string) (entries []string) {
	counts := map[string]int{}
	for _, file := range files {
		counts[path.Dir(file)]++
	}
	for _, file := range files {
		if folder := path.Dir(file); counts[folder] > maxListedNames {
			file = fmt.Sprintf("%s (%d files)", folder, counts[folder])
		}
		entries = append(entries, file)
	}
	return slices.Compact(entries)
}

// sharedNotes says each kind of change once, with the tools that it was made to. The commonest come first.
func sharedNotes(tools []scaffold.AddedTool) (lines []string) {
	lineNumber := regexp.MustCompile(` \(line \d+\)`)
	var notes []string
	names := map[string][]string{}
	for _, tool := range tools {
		for _, note := range tool.Notes {
			note = lineNumber.ReplaceAllString(note, "")
			if names[note] == nil {
				notes = append(notes, note)
			} else if names[note][len(names[note])-1] == tool.Name {
				continue
			}
			names[note] = append(names[note], tool.Name)
		}
	}
	slices.SortStableFunc(notes, func(a, b string) int { return len(names[b]) - len(names[a]) })
	for _, note := range notes {
		who := diag.Count(len(names[note]), "tool")
		if len(names[note]) == len(tools) && len(tools) > 1 {
			who = "each tool"
		} else if len(names[note]) <= maxListedNames {
			who = strings.Join(names[note], ", ")
		}
		lines = append(lines, who+": "+note)
	}
	return lines
}

func firstNotes(notes []string) []string {
	if len(notes) <= maxListedNotes {
		return notes
	}
	return append(slices.Clip(notes[:maxListedNotes]), fmt.Sprintf("and %d more", len(notes)-maxListedNotes))
}
