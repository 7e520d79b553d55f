package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/profile"
	"neuralis/internal/vfs"
)

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run",
		Short: "Call a tool or a route in the local sandbox",
		Long:  "Call a tool or a route of the nearest package in the local sandbox, after building it if its module is missing or stale.",
	}
	command.AddCommand(a.runToolCommand(), a.runRouteCommand())
	return command
}

func (a *app) runToolCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "tool NAME",
		Short: "Call a tool and print its result",
		Long: "Call a tool and print its result as JSON. The caller's features and the arguments are checked first.\n" +
			"The exit status is 1 if the result has isError. Logs and stack traces go to standard error.",
		Example: "  neuralis run tool note_get --args '{\"id\": \"ideas\"}'\n  neuralis run tool note_save --args @note.json --feature notes.write",
		Args:    exactWords("NAME"),
		ValidArgsFunction: func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if dir, err := a.onePackage("run", nil); err == nil && len(args) == 0 {
				if pkg, err := kernel.Load(command.Context(), vfs.Disk, dir, kernel.Declared); err == nil {
					return pkg.ToolNames(), cobra.ShellCompDirectiveNoFileComp
				}
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
	}
	value := command.Flags().String("args", "{}", "the arguments, as `JSON`, @file or - for standard input")
	flags := addSandboxFlags(command).withModuleChoice(command).withProfile(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		arguments, err := a.jsonFlag("args", *value)
		if err != nil {
			return err
		}
		runner, target, err := a.loadNearest(command.Context(), flags)
		if err != nil {
			return err
		}
		if _, err := sandbox.FindTool(target.Package.Package, args[0]); err != nil && !target.Findings.HasErrors() {
			return usageError{err}
		}
		return a.callOnce(command.Context(), runner, target, flags.profile, func(host *sandbox.Host) (json.RawMessage, bool) {
			result := host.CallTool(command.Context(), args[0], arguments, sandbox.Session{})
			return result.JSON, !result.IsError
		})
	}
	return command
}

func (a *app) runRouteCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "route METHOD PATH",
		Short: "Call a route and print its status and body",
		Long: "Call a route and print its status and body as JSON. PATH is within the package, and may carry ?a=b.\n" +
			"The exit status is 1 for a status of 400 or more. Logs and stack traces go to standard error.",
		Example:           "  neuralis run route GET 'notes?tag=work'\n  neuralis run route PUT notes/ideas --body '{\"markdown\": \"# Ideas\"}'",
		Args:              exactWords("METHOD", "PATH"),
		ValidArgsFunction: cobra.FixedCompletions(routes.Methods, cobra.ShellCompDirectiveNoFileComp),
	}
	body := command.Flags().String("body", "", "the request's body, as `JSON`, @file or - for standard input")
	flags := addSandboxFlags(command).withModuleChoice(command).withProfile(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		request, err := a.routeRequest(args[0], args[1], *body)
		if err != nil {
			return err
		}
		runner, target, err := a.loadNearest(command.Context(), flags)
		if err != nil {
			return err
		}
		return a.callOnce(command.Context(), runner, target, flags.profile, func(host *sandbox.Host) (json.RawMessage, bool) {
			response := host.CallRoute(command.Context(), request, sandbox.Session{})
			return sandbox.RouteJSON(response), response.Status < http.StatusBadRequest
		})
	}
	return command
}

func (a *app) routeRequest(method, target, body string) (request sandbox.Request, err error) {
	request = sandbox.Request{Method: strings.ToUpper(method), Target: target}
	if !routes.IsMethod(request.Method) {
		return request, usageErrorf("%s is not a method of a route; %suse %s", diag.Quote(method), diag.DidYouMean(method, routes.Methods), diag.OneOf(routes.Methods))
	}
	if body != "" {
		request.Body, err = a.jsonFlag("body", body)
	}
	if _, isUnread := errors.AsType[*fs.PathError](err); err != nil && !isUnread && request.SetsSecret() {
		err = errors.New(`--body is not JSON; write {"value": "…"}`) // the parser's message may quote the value
	}
	return request, err
}

// exactWords is cobra.ExactArgs, with an error that names them.
func exactWords(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != len(names) {
			return fmt.Errorf("%s takes %s, and got %s", command.CommandPath(), strings.Join(names, " "), diag.Count(len(args), "argument"))
		}
		return nil
	}
}

// loadNearest loads the package at or above the working directory.
func (a *app) loadNearest(ctx context.Context, flags *sandboxFlags) (live.Runner, *live.Target, error) {
	dir, err := a.onePackage("run", nil)
	if err != nil {
		return live.Runner{}, nil, err
	}
	runner, err := a.runner(flags)
	if err != nil {
		return runner, nil, err
	}
	target, err := runner.Load(ctx, vfs.New(nil), dir)
	return runner, target, err
}

// callOnce builds the package if need be, makes one call and prints its answer.
func (a *app) callOnce(ctx context.Context, runner live.Runner, target *live.Target, profileFile string, call func(*sandbox.Host) (answer json.RawMessage, ok bool)) error {
	if profileFile != "" {
		target.Settings.Profile = new(profile.Profile)
	}
	host, err := runner.Start(ctx, target)
	if err != nil {
		return err
	}
	defer host.Close()
	answer, ok := call(host)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var spread bytes.Buffer
	if err := json.Indent(&spread, bytes.TrimSpace(answer), "", "  "); err != nil {
		return err
	}
	// What JSON leaves unescaped and a terminal would act on becomes \uXXXX, which is JSON still.
	if _, err := fmt.Fprintln(a.stdout, diag.PrintableLines(spread.String())); err != nil {
		return err
	}
	if err := a.saveProfile(target, profileFile); err != nil || ok {
		return err
	}
	return errReported
}
