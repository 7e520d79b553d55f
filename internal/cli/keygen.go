package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
)

func (a *app) keygenCommand() *cobra.Command {
	var name string
	command := &cobra.Command{
		Use:   "keygen -o NAME",
		Short: "Make a pair of keys for signing archives",
		Long: "Make an ed25519 pair of keys in PEM: NAME.key signs and stays with you, NAME.pub goes to whoever verifies.\n\n" +
			"An existing key is never overwritten.",
		Example: "  neuralis keygen -o release",
		RunE: func(_ *cobra.Command, args []string) error {
			name = strings.TrimSuffix(strings.TrimSuffix(name, ".key"), ".pub")
			if len(args) > 0 || name == "" || os.IsPathSeparator(name[len(name)-1]) {
				return usageErrorf("name the pair with -o NAME, which writes NAME.key and NAME.pub")
			}
			public, err := archive.CreateKeyPair(a.dir.Path(name+".key"), a.dir.Path(name+".pub"))
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(a.stdout, "%s wrote %[2]s.key (keep it secret) and %[2]s.pub (hand it out)\n  fingerprint %s\n",
				styleFor(a.stdout).Verdict(true), diag.Printable(name), archive.Fingerprint(public))
			return err
		},
	}
	command.Flags().StringVarP(&name, "output", "o", "", "write `NAME`.key and NAME.pub")
	return command
}
