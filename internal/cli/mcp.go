package cli

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/mcp"
	"neuralis/internal/project"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
)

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
			for _, skipped := range selected.Skipped {
				a.warn("%sskipped: %s", selected.Prefix(skipped.Dir), skipped.Reason)
			}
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
