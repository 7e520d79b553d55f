package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/safewrite"
)

func (f *sandboxFlags) withProfile(command *cobra.Command) *sandboxFlags {
	command.Flags().StringVar(&f.profile, "profile", "", "print the functions that took the time, and write `FILE` as a .cpuprofile")
	return f
}

// saveProfile prints the profile of a run, if it has one, and writes it to the file that was typed.
func (a *app) saveProfile(target *live.Target, file string) error {
	samples := target.Settings.Profile
	if samples == nil {
		return nil
	}
	if samples.IsEmpty() {
		_, err := fmt.Fprintln(a.stderr, "No profile was written, since the call did not reach the package's code.")
		return err
	}
	_, _ = fmt.Fprint(a.stderr, samples.Report())
	encoded, err := samples.CPUProfile(target.Dir)
	if err == nil {
		err = safewrite.Write(a.dir.Path(file), encoded, 0o644)
	}
	if err != nil {
		return fmt.Errorf("--profile: %w", err)
	}
	_, err = fmt.Fprintf(a.stderr, "\nWrote %s, which opens in Chrome's DevTools, VS Code and speedscope.\n", diag.Printable(file))
	return err
}
