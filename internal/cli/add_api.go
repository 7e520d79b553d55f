package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/openapi"
	"neuralis/internal/openapi/generate"
	"neuralis/internal/scaffold"
	"neuralis/internal/vfs"
)

func (a *app) addAPICommand() *cobra.Command {
	var request generate.Request
	var prefix string
	var sync bool
	format := diag.Text
	command := &cobra.Command{
		Use:   "api [FILE]",
		Short: "Add tools for the operations of an OpenAPI or Swagger document",
		Long: "Add tools for the operations of an OpenAPI 3 or Swagger 2.0 document, in JSON or YAML, with a typed client, secrets, mocks and tests.\n\n" +
			"Without --operation, --tag or --all it lists the operations. --sync follows the changed documents, and keeps your edits.",
		Example: "  neuralis add api openapi.yaml\n  neuralis add api openapi.yaml --tag orders --operation getCustomer\n  neuralis add api --sync",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	flags.StringArrayVar(&request.Operations, "operation", nil, "add the operation with this `ID`; may be repeated")
	flags.StringArrayVar(&request.Tags, "tag", nil, "add the operations with this `TAG`; may be repeated")
	flags.BoolVar(&request.All, "all", false, "add every operation")
	flags.StringVar(&prefix, "prefix", "", "the `TEXT` that the tools' names start with (default: the package's id and _)")
	flags.StringVar(&request.Server, "server", "", "send requests to this `URL`, in place of the document's servers")
	flags.StringVar(&request.Login, "login", "", "log in by this `KIND`, in place of the document's: bearer, basic, header:NAME, query:NAME or cookie:NAME")
	flags.IntVar(&request.MaxTokens, "max-tokens", 0, fmt.Sprintf("keep each tool within about `N` tokens of a model's context (default %d)", openapi.DefaultMaxTokens))
	flags.BoolVar(&sync, "sync", false, "follow the documents that were added before")
	addResultFormatFlag(command, &format)
	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.Changed("prefix") {
			request.Prefix = &prefix
		}
		if err := checkAPIFlags(command, request, sync, args); err != nil {
			return err
		}
		if !sync {
			request.File = a.dir.Abs(args[0])
			if !vfs.Present(request.File) {
				return fmt.Errorf("there is no file %s; nothing is fetched, so save the document first", diag.QuotePath(args[0]))
			}
			if !request.All && len(request.Operations)+len(request.Tags) == 0 {
				return a.listOperations(request.File, format)
			}
		}
		dir, err := a.onePackage("add api", nil)
		if err != nil {
			return err
		}
		changes, err := scaffold.Add(command.Context(), dir, scaffold.Part{Kind: "api", API: request})
		if broken, ok := errors.AsType[*scaffold.BrokenError](err); ok {
			return a.refuseAPI(diag.Report{Findings: broken.Findings, Summary: "nothing was written"}, format)
		} else if nothing, ok := errors.AsType[*generate.NothingError](err); ok {
			leftOut := generate.Report{LeftOut: nothing.LeftOut}
			return a.refuseAPI(diag.Report{Failed: true, Summary: "nothing was written: " + nothing.Error(), Details: operationLines(leftOut), Result: leftOut}, format)
		} else if err != nil {
			return err
		}
		return a.reportAPI(dir, changes, sync, format)
	}
	return command
}

func checkAPIFlags(command *cobra.Command, request generate.Request, sync bool, args []string) error {
	given := command.Flags().Changed
	switch {
	case sync && (len(args) > 0 || slices.ContainsFunc([]string{"operation", "tag", "all", "prefix", "server", "login", "max-tokens"}, given)):
		return usageErrorf("--sync takes no file and no other choice; to change one, run `add api FILE` with it again")
	case !sync && len(args) == 0:
		return usageErrorf("name the API's document, or use --sync")
	case request.Prefix != nil && !openapi.IsPrefix(*request.Prefix):
		return usageErrorf("--prefix takes up to 48 ASCII letters, digits, _ and -, and starts with a letter or a digit")
	case given("max-tokens") && request.MaxTokens <= 0:
		return usageErrorf("--max-tokens takes a number above 0")
	}
	if _, err := openapi.CheckServer(request.Server); given("server") && err != nil {
		return usageErrorf("--server takes a public address that a host may reach, with no login or query, such as https://api.example.com/v1")
	}
	if _, err := openapi.ParseLogin(request.Login); given("login") && err != nil {
		return usageErrorf("--login: %v", err)
	}
	return nil
}

func (a *app) refuseAPI(report diag.Report, format diag.Format) error {
	if format == diag.Text {
		return a.reportAside(report)
	}
	return a.report(report, format)
}

func (a *app) listOperations(file string, format diag.Format) error {
	doc := openapi.Read(vfs.New(nil).Confined(a.dir.Abs(".")), file)
	if len(doc.Findings) > 0 && len(doc.Operations) == 0 {
		return a.refuseAPI(diag.Report{Findings: doc.Findings, Summary: "the document cannot be read"}, format)
	}
	var rows [][]string
	for _, op := range doc.Operations {
		rows = append(rows, []string{op.ID, strings.Join(op.Tags, ", "), op.Method + " " + op.Path, op.Summary})
	}
	lines := columns(append([][]string{{"OPERATION", "TAGS", "REQUEST", "SUMMARY"}}, rows...))
	summary := "the document has " + diag.Count(len(rows), "operation") + "; choose with --operation ID, --tag TAG or --all"
	result := struct {
		Operations []*openapi.Operation `json:"operations"`
	}{append([]*openapi.Operation{}, doc.Operations...)}
	return a.report(diag.Report{Findings: doc.Findings, Summary: summary, Details: lines, Result: result}, format)
}

func (a *app) reportAPI(dir string, changes scaffold.Changes, sync bool, format diag.Format) error {
	counted := "this document's tools"
	if sync {
		counted = "the tools"
	}
	report := changes.API
	var counts []string
	for i, entries := range [][]generate.Entry{report.Added, report.Changed, report.LeftOut} {
		if len(entries) > 0 {
			counts = append(counts, []string{"added ", "changed ", "left out "}[i]+diag.Count(len(entries), []string{"tool", "tool", "operation"}[i]))
		}
	}
	summary := fmt.Sprintf("%s; in all, %s take about %d tokens of a model's context", cmp.Or(strings.Join(counts, ", "), "no tool has changed"), counted, report.Tokens)
	result := struct {
		generate.Report
		Notes []string `json:"notes,omitempty"`
	}{report, changes.Notes}
	// Each tool has its own line, which stands for its two files.
	changes.Created = slices.DeleteFunc(changes.Created, func(path string) bool {
		return slices.ContainsFunc(report.Added, func(entry generate.Entry) bool {
			return path == "tools/"+entry.Tool+".json" || path == "src/tools/"+entry.Tool+".ts"
		})
	})
	lines := append(operationLines(report), a.listChanges(dir, changes)...)
	if len(report.Added)+len(report.Changed) > 0 {
		lines = append(lines, "next    "+a.invocation.Rewrite("neuralis test"))
	}
	if len(report.Added) > 0 {
		first := report.Added[0]
		run := fmt.Sprintf("neuralis run tool %s --scenario %s", first.Tool, first.Scenario)
		if first.NeedsArguments {
			run += " --args JSON"
		}
		lines = append(lines, "next    "+a.invocation.Rewrite(run))
	}
	return a.report(diag.Report{Summary: summary, Details: lines, Result: result}, format)
}

func operationLines(report generate.Report) (lines []string) {
	var rows [][]string
	for _, entry := range report.Added {
		rows = append(rows, []string{"added   " + entry.Tool, entry.Effect, fmt.Sprintf("%4d tokens", entry.Tokens), entry.Method + " " + entry.Path, strings.Join(entry.Details, "; ")})
	}
	lines = columns(rows)
	for _, entry := range report.Changed {
		lines = append(lines, "changed "+entry.Tool)
		for _, detail := range entry.Details {
			lines = append(lines, "          "+diag.Printable(detail))
		}
	}
	for _, entry := range report.Gone {
		lines = append(lines, diag.Printable(fmt.Sprintf("gone    %s is no longer in the document; %s still calls %s %s until you delete its two files",
			entry.Operation, entry.Tool, entry.Method, entry.Path)))
	}
	for _, entry := range report.LeftOut {
		lines = append(lines, diag.Printable(fmt.Sprintf("left out %s (%s %s): %s", entry.Operation, entry.Method, entry.Path, strings.Join(entry.Details, "; "))))
	}
	return lines
}

// columns pads each cell to the widest of its column, or to a limit, so that one long cell does not widen every line.
func columns(rows [][]string) (lines []string) {
	const widest = 48
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = min(max(widths[i], len(cell)), widest)
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", widths[i], diag.Printable(cell))
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}
