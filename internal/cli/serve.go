package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"neuralis/internal/build/ui"
	"neuralis/internal/dev"
	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/mcp"
	"neuralis/internal/project"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
)

type devOptions struct {
	sandbox   *sandboxFlags
	ui        ui.Options
	port      int
	portGiven bool
}

func (a *app) devCommand() *cobra.Command {
	var options devOptions
	command := &cobra.Command{
		Use:   "dev [DIR]",
		Short: "Try a package in your browser, and rebuild it at each save",
		Long: "Check and build a package at each change, and serve its last good build on 127.0.0.1:\n\n" +
			"  /                           a page that calls its tools and routes, and previews its widgets\n" +
			"  /api/packages/<id>/<path>   its routes\n" +
			"  POST /tools/<name>          its tools, with the arguments as a JSON body\n" +
			"  /mcp                        its tools, skills and docs, for an MCP client\n\n" +
			"A request can name its own caller, in the headers X-Neuralis-User, X-Neuralis-Project,\n" +
			"X-Neuralis-Agent and X-Neuralis-Features (a list with commas).",
		Example: "  neuralis dev\n  neuralis dev examples/notes --port 0 --user ada",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if options.port < 0 || options.port > math.MaxUint16 {
				return usageErrorf("--port must be 1 to %d, or 0 for any free one", math.MaxUint16)
			}
			dir, err := a.onePackage("dev", args)
			if err != nil {
				return err
			}
			options.portGiven = command.Flags().Changed("port")
			return a.runDev(command.Context(), dir, options)
		},
	}
	command.Flags().IntVar(&options.port, "port", dev.DefaultPort, "listen on this `PORT`; 0 takes any free one")
	options.sandbox = addSandboxFlags(command)
	addUIFlags(command, &options.ui)
	return command
}

func (a *app) runDev(ctx context.Context, dir string, options devOptions) error {
	runner, err := a.runner(options.sandbox)
	if err != nil {
		return err
	}
	settings := dev.Options{Runner: runner, UI: options.ui, MCP: a.mcpOptions(), Log: a.stderr, Style: styleFor(a.stderr)}
	server, err := dev.Listen(ctx, options.port, settings)
	if err != nil && !options.portGiven {
		server, err = dev.Listen(ctx, 0, settings) // another package is being developed
	}
	if err != nil {
		return err
	}
	defer server.Close()

	serving := false
	return a.watch(ctx, watched(runner, dir), func(ctx context.Context, files *vfs.Files) error {
		report, err := server.Rebuild(ctx, files, dir)
		if err == nil {
			err = a.reportAside(report)
		}
		if !serving && (err == nil || errors.Is(err, errReported)) {
			serving = true
			server.Serve()
			_, lost := fmt.Fprintln(a.stdout, "Serving on", styleFor(a.stdout).Bold(server.URL()))
			err = cmp.Or(lost, err)
		}
		return err
	})
}

func (a *app) mcpCommand() *cobra.Command {
	var flags *sandboxFlags
	command := &cobra.Command{
		Use:   "mcp [DIR...]",
		Short: "Serve packages to an MCP client on standard input and output",
		Long: "Serve packages to an MCP client on standard input and output, and rebuild them at each change.\n\n" +
			"Tools run in the sandbox, as with `neuralis run`. Skills and commands are prompts; docs, rules\n" +
			"and skills' files are resources. What the caller's features do not admit is not listed.\n" + workspaceHelp,
		Example: "  claude mcp add notes -- neuralis mcp \"$PWD\"\n  neuralis mcp notes calendar --feature notes.read",
		RunE: func(command *cobra.Command, args []string) error {
			selected, err := a.listedPackages(args)
			if err != nil {
				return err
			}
			if len(selected.Dirs) > 1 && flags.dataDir != "" {
				return usageErrorf("--data-dir is one package's folder; leave it out, or serve one of these:%s", selected.List(selected.Dirs))
			}
			a.warnOfSkipped(selected)
			return a.runMCP(command.Context(), selected, flags)
		},
	}
	flags = addSandboxFlags(command)
	return command
}

// mcpOptions make a server report on standard error.
func (a *app) mcpOptions() mcp.Options {
	style := styleFor(a.stderr)
	return mcp.Options{
		Version: self.Version(),
		Warn:    func(text string) { a.warn("%s", text) },
		Called: func(tool string, failed bool, took time.Duration) {
			outcome := style.Good("ok")
			if failed {
				outcome = style.Severity(diag.Error, "isError")
			}
			fmt.Fprintln(a.stderr, outcome, "tools/call", diag.Printable(tool), style.Faint(took.Round(time.Millisecond/10).String()))
		},
	}
}

func (a *app) runMCP(ctx context.Context, selected *project.Selection, flags *sandboxFlags) error {
	server, queue := mcp.NewServer(a.mcpOptions()), live.NewQueue()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	var firstRounds sync.WaitGroup
	for _, dir := range selected.Dirs {
		runner, err := a.runner(flags)
		if err != nil {
			return err
		}
		runner = runner.Without(dir)
		runner.Settings.Log = server.Tee(runner.Settings.Log)
		firstRounds.Add(1)
		ready, box := sync.OnceFunc(firstRounds.Done), live.NewSandbox(queue)
		group.Go(func() error {
			defer box.Close()
			defer ready()
			defer stop()
			return a.watch(ctx, watched(runner, dir), func(ctx context.Context, files *vfs.Files) error {
				report, err := server.Rebuild(ctx, runner, box, files, dir)
				if err == nil {
					err = a.reportAside(report)
				}
				if err == nil || errors.Is(err, errReported) {
					ready()
				}
				return selected.Blame(dir, err)
			})
		})
	}
	group.Go(func() error {
		defer stop()
		defer server.Close()
		if firstRounds.Wait(); ctx.Err() != nil {
			return nil
		}
		return server.ServeStreams(ctx, a.stdin, a.stdout)
	})
	return group.Wait()
}
