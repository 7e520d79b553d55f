package hostkit

// This file asks an installed kernel for what is not public. A checkout can hold anything under the kernel's name,
// so its code runs only in the embedded engine, without host functions, and never under Node.

import (
	"context"
	_ "embed"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// SharedModulesFile is the kernel's file that defines the table of shared modules.
const SharedModulesFile = "dist/src/client/sharedModules.js"

var (
	//go:embed questions/icons.js
	iconsQuestion string
	//go:embed questions/toolnames.js
	toolNamesQuestion string
	//go:embed questions/ui.js
	uiQuestion string
)

// A Facts asks one kernel. A nil one stands for no kernel, and knows nothing. It is not safe for concurrent use.
type Facts struct {
	files   *vfs.Files
	kernel  *Kit
	exports *document.Value

	faults      []string
	lacksEngine bool
}

// Facts returns the kernel's facts, or nil for a nil Kit.
func (k *Kit) Facts(files *vfs.Files) *Facts {
	if k == nil {
		return nil
	}
	manifest := document.ReadJSON(files, k.Path("package.json"), new(diag.List))
	return &Facts{files: files, kernel: k, exports: manifest.Get("exports")}
}

// Icons returns the library's names and aliases, with those of the used spellings that it accepts; nil if unknown.
func (r *Facts) Icons(ctx context.Context, used []string) []string {
	var names []string
	if !r.ask(ctx, leaf{"the icons", "./icons", "dist/src/icons/iconLibrary.js", asExpression(iconsQuestion)}, used, &names) {
		return nil
	}
	return names
}

// A ToolNameVerdict is the kernel's verdict on a package's tool names.
type ToolNameVerdict struct {
	Pattern string // as a JavaScript literal
	Refused []string
}

// ToolNames judges names by the kernel's rule. It returns nil if the rule is unknown.
func (r *Facts) ToolNames(ctx context.Context, names []string) *ToolNameVerdict {
	var verdict ToolNameVerdict
	if !r.ask(ctx, leaf{"the tool-name rule", "./tool-name", "dist/src/validation/toolName.js", asExpression(toolNamesQuestion)}, names, &verdict) {
		return nil
	}
	return &verdict
}

// UIFacts is what a browser module must agree on with the host. A field is zero if it is unknown.
type UIFacts struct {
	SharedGlobal string // the key of the table of shared modules, on globalThis
	APIVersion   int
}

// UI returns the kernel's constants for browser modules.
func (r *Facts) UI(ctx context.Context) UIFacts {
	var ui UIFacts
	if !r.ask(ctx, leaf{"the shared table and the host API version", "./client/shared-modules", SharedModulesFile, asExpression(uiQuestion)}, nil, &ui) {
		return UIFacts{}
	}
	return ui
}

// Findings returns one note for all the questions so far that got no answer.
func (r *Facts) Findings() diag.List {
	if r == nil || r.faults == nil {
		return nil
	}
	hint := "install the kernel of your host's release again, or update neuralis"
	if r.lacksEngine {
		hint = "run `neuralis build` on a package with code once, which fetches the engine"
	}
	return diag.List{ruleKernelUnreadable.At(diag.InFile(r.kernel.Path("package.json")), "%s cannot be read as expected, so built-in guesses stand for %s",
		r.kernel, strings.Join(r.faults, "; ")).WithHint("%s", hint)}
}

// asExpression turns a question's file, a module with one default export, into that function.
func asExpression(module string) string {
	return strings.Replace(module, "export default ", "", 1)
}

var ruleKernelUnreadable = diag.Define(diag.Rule{
	ID: "kernel/unreadable", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, Command: "validate",
	Summary: "The installed kernel does not have the expected shape",
	Explanation: "Icons, the tool-name rule and the constants for browser modules are read from an installed " + Name + ". " +
		"What cannot be read is judged as if no kernel were installed.",
	Failing: example.File("node_modules/"+Name+"/package.json", `{"name": "`+Name+`", "version": "9.0.0"}`),
	Passing: example.Manifest(`"id": "demo"`),
})
