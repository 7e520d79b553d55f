package cli

import (
	"math/rand/v2"

	"github.com/spf13/cobra"

	"neuralis/internal/testrun"
)

func addFuzzFlags(command *cobra.Command, options *testrun.FuzzOptions) {
	command.Flags().IntVar(&options.Inputs, "fuzz", 0, "also call each tool with `N` generated inputs, and let its mocked requests fail")
	command.Flags().Uint64Var(&options.Seed, "seed", 0, "repeat the run of --fuzz that printed this `NUMBER`")
}

// settleFuzzFlags checks the flags, and picks a seed if none was given.
func settleFuzzFlags(command *cobra.Command, options *testrun.FuzzOptions) error {
	fuzzes, hasSeed := command.Flags().Changed("fuzz"), command.Flags().Changed("seed")
	switch {
	case fuzzes && options.Inputs < 1:
		return usageErrorf("--fuzz takes a number of inputs from 1 up, such as --fuzz 1000")
	case hasSeed && !fuzzes:
		return usageErrorf(`--seed goes with --fuzz; to fix a test's randomness, give its scenario a "seed"`)
	case !hasSeed:
		options.Seed = rand.Uint64N(1_000_000)
	}
	return nil
}
