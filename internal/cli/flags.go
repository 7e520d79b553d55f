package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// A choice is the value of a flag that takes one of several names.
type choice[T ~string] struct {
	value *T
	names []string
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Type() string { return "name" }

func (c choice[T]) Set(name string) error {
	if !slices.Contains(c.names, name) {
		return fmt.Errorf("use %s", diag.OneOf(c.names))
	}
	*c.value = T(name)
	return nil
}

// addChoiceFlag adds a flag whose default is the first of the names.
func addChoiceFlag[T ~string](command *cobra.Command, value *T, flag, usage string, names ...string) {
	*value = T(names[0])
	command.Flags().Var(choice[T]{value, names}, flag, usage)
	completeFlag(command, flag, names)
}

func addFormatFlag(command *cobra.Command, format *diag.Format) {
	addChoiceFlag(command, format, "format", "print the findings in `FORMAT`: text, json, sarif or github", diag.Formats...)
}

// addResultFormatFlag adds --format to a command whose output is a result, and not findings.
func addResultFormatFlag(command *cobra.Command, format *diag.Format) {
	addChoiceFlag(command, format, "format", "print the result in `FORMAT`: text or json", "text", "json")
}

func addScopeFlag(command *cobra.Command, scope *capability.Scope) {
	addChoiceFlag(command, scope, "scope", "the `SCOPE`: tenant, or shared for the platform's own capabilities", capability.Scopes...)
}

func completeFlag(command *cobra.Command, flag string, values []string) {
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func addTrustFlag(command *cobra.Command, trust *kernel.Trust) {
	command.Flags().Var(trust, "trust", "the `TIER` that the host would assign: untrusted, trusted or first-party (default: the manifest's, else untrusted)")
	completeFlag(command, "trust", kernel.TrustNames)
}

func addCompilerFlag(command *cobra.Command, name *string) {
	command.Flags().StringVar(name, "compiler", compiler.Embedded, "the compiler's `NAME`: embedded, or extism-js from the PATH, which a host uses")
	completeFlag(command, "compiler", []string{compiler.Embedded, compiler.ExtismJS})
}

func addWatchFlag(command *cobra.Command, watching *bool, verb string) {
	command.Flags().BoolVarP(watching, "watch", "w", false, verb+" again at each change, until interrupted")
}

// maxJSONFlag is far above what a call may carry, so that the sandbox gets to name its own limit.
const maxJSONFlag = 256 << 20

// jsonFlag gives the JSON that a flag's value stands for: itself, @file or - for standard input.
func (a *app) jsonFlag(flag, value string) (json.RawMessage, error) {
	text, err := a.flagText(value)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flag, err)
	}
	text = strings.TrimPrefix(text, diag.BOM)
	if strings.TrimSpace(text) == "" {
		return nil, fmt.Errorf("--%s is empty; give it JSON, such as {}", flag)
	}
	if json.Valid([]byte(text)) {
		return json.RawMessage(text), nil
	}
	var findings diag.List
	if source := document.Decode(value, text, &findings); source != nil {
		document.ParseJSON(source, &findings)
	}
	for _, finding := range findings {
		if finding.Rule == document.RuleJSONTooDeep {
			return json.RawMessage(text), nil // too deep for json.Valid; the caller states its own limit
		}
		if finding.Severity == diag.Error {
			at, _ := finding.Place.Range()
			return nil, fmt.Errorf("--%s is not JSON at %d:%d: %s; %s", flag, at.Line, at.Column, finding.Message, finding.Hint)
		}
	}
	return nil, fmt.Errorf("--%s is not JSON", flag)
}

func (a *app) flagText(value string) (string, error) {
	input := a.stdin
	if path, isFile := strings.CutPrefix(value, "@"); isFile {
		file, err := os.Open(a.dir.Path(path))
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
		input = file
	} else if value != "-" {
		return value, nil
	}
	data, err := io.ReadAll(io.LimitReader(input, maxJSONFlag+1))
	if len(data) > maxJSONFlag {
		return "", fmt.Errorf("the input is larger than %s", diag.Size(maxJSONFlag))
	}
	return string(data), err
}
