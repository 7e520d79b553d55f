package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"neuralis/internal/build/ui"
	"neuralis/internal/dev"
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
		Short: "Watch, check, rebuild, and serve a package on loopback",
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
