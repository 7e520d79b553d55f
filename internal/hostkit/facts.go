package hostkit

// This file asks an installed kernel for what is not public. A checkout can hold anything under the kernel's name,
// so its code runs only in the embedded engine, without host functions, and never under Node.

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/cache"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/pinned"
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
	ID: "kernel/unreadable", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, NeverFolded: true, Command: "validate",
	Summary: "The installed kernel does not have the expected shape",
	Explanation: "Icons, the tool-name rule and the constants for browser modules are read from an installed " + Name + ". " +
		"What cannot be read is judged as if no kernel were installed.",
	Failing: example.File("node_modules/"+Name+"/package.json", `{"name": "`+Name+`", "version": "9.0.0"}`),
	Passing: example.Manifest(`"id": "demo"`),
})

const (
	maxLeafBytes = 1 << 20
	leafTimeout  = 2 * time.Second
)

// A leaf is one of the kernel's modules that import nothing.
type leaf struct {
	subject string // what it tells, for a message
	subpath string // in the kernel's "exports"
	file    string // where it is if "exports" does not say
	// question is a JavaScript function of the leaf's exports and of an input. It throws at an unexpected shape.
	question string
}

// An outcome is what the cache holds: a leaf's answer, or why it gives none.
type outcome struct {
	Answer json.RawMessage
	Fault  string
}

// ask decodes a leaf's answer into answer, and reports whether there is one. If not, it records the reason.
func (r *Facts) ask(ctx context.Context, l leaf, input []string, answer any) bool {
	if r == nil {
		return false
	}
	file := r.locate(l)
	result, err := r.outcomeOf(ctx, file, l.question, input)
	switch {
	case errors.Is(err, pinned.ErrAbsent):
		r.lacksEngine = true
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("it is missing")
	case err == nil && result.Fault != "":
		err = errors.New(result.Fault)
	case err == nil:
		err = json.Unmarshal(result.Answer, answer)
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		r.faults = append(r.faults, fmt.Sprintf("%s (%s)", l.subject, diag.Printable(diag.Shorten(file+": "+reason, 160))))
	}
	return err == nil
}

func (r *Facts) locate(l leaf) string {
	if file := path.Clean(importTarget(r.exports.Get(l.subpath))); file != "." && filepath.IsLocal(file) {
		return file
	}
	return l.file
}

// importTarget follows an entry of "exports" as Node does for an import. It returns "" if no condition holds.
func importTarget(entry *document.Value) string {
	for _, branch := range entry.Members() {
		if slices.Contains([]string{"node", "import", "default"}, branch.Key) {
			if target := importTarget(branch); target != "" {
				return target
			}
		}
	}
	return entry.Str()
}

func (r *Facts) outcomeOf(ctx context.Context, file, question string, input []string) (result outcome, err error) {
	code, err := r.files.ReadFile(r.kernel.Path(file), maxLeafBytes)
	if err != nil {
		return result, err
	}
	argument, _ := json.Marshal(append([]string{}, input...)) // strings always encode
	call := fmt.Sprintf("(%s)(module.exports, %s)", question, argument)
	stored, err := cache.Derive(ctx, "kernel-facts", cache.Key([]byte(code), []byte(call)), func() ([]byte, error) {
		result, err := evaluate(ctx, code, call)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	})
	if err == nil {
		err = json.Unmarshal(stored, &result)
	}
	return result, err
}

// harness takes a leaf as CommonJS, and the call of a question.
const harness = `const module = { exports: {} };
(function (module, exports, require) {
%s
})(module, module.exports, (name) => { throw new Error("it imports " + name); });
JSON.stringify(%s)`

// evaluate returns an error only for what may go better next time, and so must not be cached.
func evaluate(ctx context.Context, code, call string) (outcome, error) {
	script := api.Transform(code, api.TransformOptions{Format: api.FormatCommonJS, Target: bundler.GuestTarget})
	if len(script.Errors) > 0 {
		return outcome{Fault: script.Errors[0].Text}, nil
	}
	text, err := compiler.Evaluate(ctx, fmt.Sprintf(harness, script.Code, call), leafTimeout)
	if fault, ok := errors.AsType[*compiler.ProgramError](err); ok && fault.Fault != compiler.TimedOut {
		return outcome{Fault: strings.TrimPrefix(fault.Message, "Error: ")}, nil
	}
	return outcome{Answer: json.RawMessage(text)}, err
}
