package trial

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/process"
)

//go:embed syntax.py
var syntaxChecker string

// CheckPython reports each Python tool that does not compile or has no handler. It runs none of their code, so it needs no jail.
func CheckPython(ctx context.Context, manifests ...capability.Manifest) (diag.List, error) {
	var tools []capability.Tool
	var sources []string
	for _, manifest := range manifests {
		for _, tool := range manifest.Tools() {
			// Validation reports missing code, and "_" is code that the configuration supplies as a whole.
			if code := tool.CodeWithoutPlaceholders(); tool.Kind() == capability.Python && strings.TrimSpace(code) != "" && code != "_" {
				tools, sources = append(tools, tool), append(sources, code)
			}
		}
	}
	if tools == nil {
		return nil, nil
	}
	interpreter, err := FindPython(ctx, false)
	if err != nil {
		return nil, err
	}
	input, _ := json.Marshal(sources) // strings always encode
	command := interpreter.prepare(syntaxChecker)
	var output bytes.Buffer
	command.Stdin, command.Stdout = bytes.NewReader(input), &output
	if _, err := process.Run(ctx, 0, command); err != nil {
		return nil, fmt.Errorf("cannot run Python: %w", err)
	}
	faults := document.ParseValue("", output.Bytes()).Items()
	if len(faults) != len(tools) {
		return nil, fmt.Errorf("cannot read Python's answer, %s", diag.Quote(output.String()))
	}
	var findings diag.List
	for i, fault := range faults {
		if code := tools[i].Code(); document.Present(fault) {
			findings.Add(ruleCapabilityPython.At(cmp.Or(lineOf(code, fault.Get("line")), code.Place), "the code of the tool %s %s", diag.Quote(tools[i].Name()), diag.Shorten(fault.Get("error").Str(), 300)).
				WithHint("it must compile, and define def handler(args)"))
		}
	}
	return findings, nil
}

var ruleCapabilityPython = diag.Define(diag.Rule{
	ID: "capability/python", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.TestCapability,
	Summary:     "A Python tool has a syntax error or no handler",
	Explanation: "Every call of it would fail. The Python on your PATH compiles the code without running it, so use one as recent as the syntax.",
	Failing:     example.PythonTool("tools/total.py").Replacing("handler", "main"),
	Passing:     example.PythonTool("tools/total.py"),
})
