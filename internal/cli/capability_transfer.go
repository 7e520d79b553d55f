package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/archive"
	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/safewrite"
	"neuralis/internal/ship"
	"neuralis/internal/vfs"
)

// A transferResult is that of `export` or of `import`.
type transferResult struct {
	Capabilities []registry.Listing           `json:"capabilities"`
	File         string                       `json:"file,omitzero"`
	Signer       string                       `json:"signer,omitzero"`
	Changes      map[string][]registry.Change `json:"changes,omitzero"` // by slug
}

func (a *app) capabilityExportCommand() *cobra.Command {
	var f capabilityFlags
	var keyPath, output string
	command := &cobra.Command{
		Use:     "export SLUG[@VERSION]... --registry REG --key NAME.key",
		Short:   "Write published capabilities to a signed archive",
		Example: "  neuralis capability export order-status warm_transfer --registry staging --key release.key -o orders.tgz",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if keyPath == "" {
				return usageErrorf("--key is needed: name the private key that signs; `neuralis keygen` makes one")
			}
			key, err := archive.ReadPrivateKey(a.dir.Path(keyPath))
			if err != nil {
				return err
			}
			records, err := a.readRecords(f.registry, args)
			if err != nil {
				return err
			}
			output = cmp.Or(output, records[0].Slug+".tgz")
			if err := ship.CheckArchivePath(a.dir, output); err != nil {
				return err
			}
			if err := safewrite.WriteFrom(a.dir.Path(output), 0o666, func(out io.Writer) error { return registry.WritePack(out, records, key) }); err != nil {
				return blameRefusal(err)
			}
			summary := fmt.Sprintf("exported %s to %s", registry.NameVersions(records), output)
			return a.report(diag.Report{Summary: summary, Result: transferResult{File: output, Capabilities: registry.Listings(records)}}, f.format)
		},
	}
	addRegistryFlag(command, &f.registry)
	addResultFormatFlag(command, &f.format)
	command.Flags().StringVar(&keyPath, "key", "", "sign with the private key in `FILE`")
	command.Flags().StringVarP(&output, "output", "o", "", "write the archive to `FILE` (default: SLUG.tgz)")
	return command
}

type importOptions struct {
	capabilityFlags
	keys    []string
	signers registry.SignerPolicy
	yes     bool
}

func (a *app) capabilityImportCommand() *cobra.Command {
	var options importOptions
	command := &cobra.Command{
		Use:   "import FILE.tgz --registry REG --key NAME.pub",
		Short: "Verify a signed archive, review it and add it to a registry",
		Long: "Verify a signed archive, show what its capabilities would bring into an agent, ask,\n" +
			"and add them all to a registry, or none. Only the keys that you give are trusted.",
		Example: "  neuralis capability import orders.tgz --registry production --key release.pub",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return blameRefusal(a.runImport(command.Context(), args[0], options))
		},
	}
	addRegistryFlag(command, &options.registry)
	addScopeFlag(command, &options.scope)
	addFormatFlag(command, &options.format)
	command.Flags().StringArrayVar(&options.keys, "key", nil, "trust the public keys in `FILE`; repeatable")
	command.Flags().BoolVar(&options.signers.AcceptNew, "accept-new-signer", false, "let a capability that was imported before come from another trusted key")
	command.Flags().BoolVarP(&options.yes, "yes", "y", false, "import without asking")
	return command
}

func (a *app) runImport(ctx context.Context, path string, options importOptions) error {
	if len(options.keys) == 0 {
		return usageErrorf("--key is needed: name each public key that may sign for this registry")
	}
	trusted, err := a.readPublicKeys(options.keys)
	if err != nil {
		return err
	}
	pack, err := registry.ReadPack(a.dir.Path(path), trusted, options.scope)
	if err != nil {
		return err
	}
	opened, err := registry.Open(a.dir.Path(options.registry))
	if err != nil {
		return err
	}
	findings := append(pack.Validate(opened.Lookup), a.checkPython(ctx, pack.Manifests()...)...)
	if err := ctx.Err(); err != nil {
		return err
	}
	// The registry's overrides apply, since a file beside the archive may have come from its sender.
	findings = capability.Overrides(vfs.Disk, vfs.RealPath(a.dir.Path(options.registry))).Merge(findings)
	report := diag.Report{Findings: findings, Summary: "nothing is imported"}
	if !report.OK() {
		return a.report(report, options.format)
	}
	// Nobody should review a pack that is bound to be refused. Import looks again, under the lock.
	added, err := opened.Admit(pack.Records, options.signers)
	if err != nil {
		return err
	}
	changes, err := a.printReview(pack, opened, added, options.format)
	if err != nil {
		return err
	}
	if len(added) > 0 {
		if !options.yes {
			if err := a.confirmImport(added); err != nil {
				return err
			}
		}
		if added, err = registry.Import(ctx, a.dir.Path(options.registry), pack.Records, options.signers); err != nil {
			return err
		}
	}
	report.Summary = "imported " + registry.NameVersions(added)
	if len(added) == 0 {
		report.Summary = "unchanged: the registry already has " + registry.NameVersions(pack.Records)
	}
	report.Result = transferResult{Signer: pack.Signer, Capabilities: registry.Listings(added), Changes: changes}
	return a.report(report, options.format)
}

// printReview shows the pack and then, next to the question, what each new version changes. It returns those changes by slug.
func (a *app) printReview(pack *registry.Pack, opened *registry.Registry, added []registry.Record, format diag.Format) (map[string][]registry.Change, error) {
	stream := a.streamForPeople(format)
	review, bySlug := pack.Review(opened.Lookup, styleFor(stream)), map[string][]registry.Change{}
	for _, record := range added {
		changes, text, err := opened.ChangesSince(record, styleFor(stream))
		if err != nil {
			return nil, err
		}
		if text != "" {
			review, bySlug[record.Slug] = review+"\n"+text, changes
		}
	}
	_, err := fmt.Fprintln(stream, review)
	return bySlug, err
}

func (a *app) confirmImport(records []registry.Record) error {
	fmt.Fprintf(a.stderr, "Import %s? [y/N] ", registry.NameVersions(records))
	const longestAnswer = 1024
	answer, _ := bufio.NewReader(io.LimitReader(a.stdin, longestAnswer)).ReadString('\n') // an answer need not end its line
	if !strings.HasSuffix(answer, "\n") || terminalWidth(a.stderr) == 0 {
		fmt.Fprintln(a.stderr)
	}
	switch {
	case answer == "":
		return errors.New("no answer came, so nothing is imported; to import without being asked, pass --yes")
	case slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))):
		return nil
	default:
		return packageFault{errors.New("declined, so nothing is imported")}
	}
}
