package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/scaffold"
)

func (a *app) addCommand() *cobra.Command {
	var part scaffold.Part
	var from, prefix string
	var all bool
	command := &cobra.Command{
		Use:   "add KIND NAME",
		Short: "Add a tool, an API, a route, a secret, a skill, a workflow, a widget or a card",
		Long: "Add a tool, route, secret, skill, workflow, widget or card to the nearest package: its files, and what the manifest needs.\n\n" +
			"A route's NAME is its pattern. With --from, a tool is converted from an MCP server's tools/list answer.",
		Example: "  neuralis add tool note_get --category read --description 'Reads one note.'\n  neuralis add tool list_issues --from tools.json\n  neuralis add tool --from tools.json --all --prefix github_\n  neuralis add route notes/:id",
		Args: func(_ *cobra.Command, args []string) error {
			if all {
				return checkAllToolsArgs(args)
			}
			if len(args) != 2 {
				return fmt.Errorf("add takes a kind and one name, as in `neuralis add tool note_get`; the kind is %s", diag.OneOf(scaffold.Kinds))
			}
			return nil
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return scaffold.Kinds, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			if all {
				return a.addAllTools(command, part, from, prefix)
			}
			part.Kind, part.Name = args[0], args[1]
			if err := checkAddFlags(command, part.Kind); err != nil {
				return err
			}
			dir, err := a.onePackage("add "+part.Kind, nil)
			if err != nil {
				return err
			}
			if command.Flags().Changed("from") {
				if part.From, err = a.readToolList(from); err != nil {
					return err
				}
			}
			return a.add(command.Context(), dir, part)
		},
	}
	flags := command.Flags()
	flags.StringVar(&part.Description, "description", "", "a `TEXT` that says what it does, and when to use it")
	flags.StringVar(&part.Category, "category", "", "a tool's `RISK`, such as read, write or network (default: unknown and destructive, or from its hints)")
	flags.StringVar(&from, "from", "", "convert the tool from the MCP tools/list answer in `FILE`, or - for standard input")
	flags.StringVar(&part.FromName, "tool", "", "the tool's `NAME` in that answer, if it is to get another")
	flags.BoolVar(&all, "all", false, "add every tool of that answer, in place of one NAME")
	flags.StringVar(&prefix, "prefix", "", "with --all, the `TEXT` that each tool's name starts with")
	flags.BoolVar(&part.SchemaOnly, "schema-only", false, "write a tool's schema and no handler")
	flags.StringArrayVar(&part.Match, "match", nil, "a `TOOL` whose results the card draws; may be repeated (default: the tool of the card's name)")
	completeFlag(command, "category", kernel.ToolCategories)
	command.AddCommand(a.addAPICommand())
	return command
}

func (a *app) add(ctx context.Context, dir string, part scaffold.Part) error {
	changes, err := scaffold.Add(ctx, dir, part)
	if broken, ok := errors.AsType[*scaffold.BrokenError](err); ok {
		return a.reportAside(diag.Report{Findings: broken.Findings, Summary: "nothing was added"})
	} else if err != nil {
		return err
	}
	return a.report(diag.Report{Summary: "added a " + part.Kind, Details: a.listChanges(dir, changes)}, diag.Text)
}

func checkAddFlags(command *cobra.Command, kind string) error {
	given := command.Flags().Changed
	for _, flag := range []string{"category", "from", "tool", "schema-only"} {
		if given(flag) && kind != "tool" {
			return usageErrorf("--%s is only for a tool", flag)
		}
	}
	switch {
	case given("tool") && !given("from"):
		return usageErrorf("--tool chooses from the file that --from names")
	case given("prefix") && !given("all"):
		return usageErrorf("--prefix goes with --all; one tool takes its whole name from NAME")
	case given("match") && kind != "card":
		return usageErrorf("--match is only for a card")
	case given("description") && (kind == "route" || kind == "secret"):
		return usageErrorf("a %s has no description", kind)
	default:
		return nil
	}
}

func (a *app) readToolList(path string) (*diag.Source, error) {
	if path == "" {
		return nil, usageErrorf("--from needs a file, or - for standard input")
	}
	value := "@" + strings.TrimPrefix(path, "@")
	if path == "-" {
		value, path = path, "standard input"
	}
	text, err := a.flagText(value)
	if err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	var findings diag.List
	if source := document.Decode(path, text, &findings); source != nil {
		return source, nil
	}
	return nil, fmt.Errorf("--from: %s; %s", findings[0].Message, findings[0].Hint)
}

func (a *app) listChanges(dir string, changes scaffold.Changes) (lines []string) {
	list := func(label string, paths []string) {
		for _, path := range paths {
			lines = append(lines, label+diag.Printable(a.printer(a.stdout).Relative(filepath.Join(dir, path))))
		}
	}
	list("created ", changes.Created)
	list("edited  ", changes.Edited)
	for _, note := range changes.Notes {
		lines = append(lines, "note    "+diag.Printable(note))
	}
	return lines
}
