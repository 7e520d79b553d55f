package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/mcp"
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
			"and skills' files are resources. What the caller's features do not admit is not listed.",
		Example: "  claude mcp add notes -- neuralis mcp \"$PWD\"\n  neuralis mcp notes calendar --feature notes.read",
		RunE: func(command *cobra.Command, args []string) error {
			dirs, err := distinctPackageDirs(args)
			if err != nil {
				return err
			}
			if len(dirs) > 1 && flags.dataDir != "" {
				return usageErrorf("--data-dir is one package's folder; leave it out, or serve one package")
			}
			return a.runMCP(command.Context(), dirs, flags)
		},
	}
	flags = addSandboxFlags(command)
	return command
}

func distinctPackageDirs(args []string) (dirs []string, err error) {
	for i := range max(len(args), 1) {
		dir, err := packageDir(vfs.Disk, args[i:])
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(dirs, func(other string) bool { return vfs.RealPath(other) == vfs.RealPath(dir) }) {
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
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

func (a *app) runMCP(ctx context.Context, dirs []string, flags *sandboxFlags) error {
	server, queue := mcp.NewServer(a.mcpOptions()), live.NewQueue()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	var firstRounds sync.WaitGroup
	for _, dir := range dirs {
		runner, err := a.runner(flags)
		if err != nil {
			return err
		}
		runner.Settings.Log = server.Tee(runner.Settings.Log)
		firstRounds.Add(1)
		ready, box := sync.OnceFunc(firstRounds.Done), live.NewSandbox(queue)
		group.Go(func() error {
			defer box.Close()
			defer ready()
			defer stop()
			return a.watch(ctx, flags.watched(dir), func(ctx context.Context, files *vfs.Files, dir string) error {
				report, err := server.Rebuild(ctx, runner, box, files, dir)
				if err == nil {
					err = a.reportAside(report)
				}
				if err == nil || errors.Is(err, errReported) {
					ready()
				}
				return err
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
