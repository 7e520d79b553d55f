package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/schema"
)

// A ToolResult is what a tool returned, whole, or the host's account of why it did not.
type ToolResult struct {
	JSON    json.RawMessage
	IsError bool
	// Refused means that a gate kept the call from the handler.
	Refused bool
	// Mismatches say where the arguments are at fault, if the gate refused those. They are not masked.
	Mismatches []schema.Mismatch
	// Crash is set if the handler was called and gave no valid result: it threw, say, or ran out of time.
	Crash error
}

// CallTool calls a tool of the main package. Empty arguments stand for {}. Every failure is a result with IsError.
func (h *Host) CallTool(ctx context.Context, name string, arguments json.RawMessage, session Session) ToolResult {
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	session = session.Or(h.session)
	h.Secrets().LearnSent(string(arguments))
	if err := admitTool(h.Package(), name, arguments, session); err != nil {
		refused := ToolResult{JSON: errorResult(h.maskError(err)), IsError: true, Refused: true}
		if misfit, ok := errors.AsType[*schema.MismatchError](err); ok {
			refused.Mismatches = misfit.Mismatches
		}
		return refused
	}
	input := abi.ToolCall{Tool: name, Args: arguments, Session: wireSession(session)}
	output, err := h.enter(ctx, entry{"the tool " + diag.Quote(name), abi.HandleTool, input, session})
	if err != nil {
		return crashedTool(err)
	}
	var members map[string]json.RawMessage // a struct would also take "iserror"
	if err := json.Unmarshal(output, &members); err != nil {
		return crashedTool(fmt.Errorf("the result of the tool %s cannot be read: %w", diag.Quote(name), err))
	}
	if member := nonBase64Member(members["content"]); member != "" {
		h.main().warn("the tool %s returned a malformed result: %s is not base64; give the bytes as Buffer's toString(\"base64\") does, with no \"data:\" before them", name, member)
	}
	return ToolResult{JSON: output, IsError: isTruthy(members["isError"])}
}

// nonBase64Member names the first string in a result's content that should be base64 and is not, or returns "".
func nonBase64Member(content json.RawMessage) string {
	if !bytes.Contains(content, []byte(`"data"`)) && !bytes.Contains(content, []byte(`"blob"`)) {
		return ""
	}
	paths := map[string][]string{"image": {"data"}, "audio": {"data"}, "resource": {"resource", "blob"}}
	for i, block := range document.ParseValue("", content).Items() {
		path := paths[block.Get("type").Str()]
		if _, err := base64.StdEncoding.DecodeString(block.Get(path...).Str()); err != nil {
			return fmt.Sprintf("content[%d].%s", i, strings.Join(path, "."))
		}
	}
	return ""
}

// isTruthy judges a value that JSON.stringify wrote, or left out, as JavaScript would.
func isTruthy(value json.RawMessage) bool {
	return !slices.Contains([]string{"", "null", "false", "0", `""`}, string(value))
}

// FindTool gives a package's tool, or an error that says which it has.
func FindTool(pkg *kernel.Package, name string) (*kernel.Tool, error) {
	if tool := pkg.Tool(name); tool != nil {
		return tool, nil
	}
	names := pkg.ToolNames()
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no tool %s, nor any other; `neuralis add tool` makes one", pkg.ID, diag.Quote(name))
	}
	return nil, fmt.Errorf("%s has no tool %s; %suse %s", pkg.ID, diag.Quote(name), diag.DidYouMean(name, names), diag.OneOf(names))
}

// admitTool is the gate before the sandbox. A caller without the feature learns nothing of the schema.
func admitTool(pkg *kernel.Package, name string, arguments json.RawMessage, session Session) error {
	if access := pkg.AccessFeature; access != "" && !session.Has(access) {
		return fmt.Errorf("the package %s needs the feature %s, which the caller lacks", pkg.ID, diag.Quote(access))
	}
	tool, err := FindTool(pkg, name)
	if err != nil {
		return err
	}
	for _, feature := range tool.Features {
		if !session.Has(feature) {
			return fmt.Errorf("the tool %s needs the feature %s, which the caller lacks", diag.Quote(name), diag.Quote(feature))
		}
	}
	if err := cmp.Or(checkSize("the input", arguments), checkJSON("the input", arguments)); err != nil {
		return err
	}
	return tool.CheckArguments(arguments)
}

func crashedTool(cause error) ToolResult {
	return ToolResult{JSON: errorResult(cause), IsError: true, Crash: cause}
}

func errorResult(cause error) json.RawMessage {
	return json.RawMessage(`{"isError":true,"content":[{"type":"text","text":` + document.QuoteJSON(cause.Error()) + `}]}`)
}
