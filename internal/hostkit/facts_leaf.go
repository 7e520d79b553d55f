package hostkit

import (
	"context"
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
	"neuralis/internal/document"
	"neuralis/internal/pinned"
)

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
