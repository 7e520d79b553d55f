package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox/guard"
	"neuralis/internal/sandbox/plugin"
)

// A guest is one package within a host. Only the call whose turn it is may touch what changes.
type guest struct {
	*program
	host  *Host
	trust kernel.Trust
	data  guard.DataDir
	given *givenSecrets // nil for a sibling
	test  *TestCall     // set only for the module of a test file

	instance *plugin.Instance // nil until the first call, and after one that spoilt it
	busy     bool
	// ended is why the real host would have closed the package until an administrator reloads it.
	ended error
}

// An entry is a call that has passed the host's gates.
type entry struct {
	name    string // for messages: `the tool "echo"`
	export  string
	input   any
	session Session
}

// A call is what host functions act on. It travels in the context, so that a ctx
// which init kept still acts as whoever is calling now.
type call struct {
	*guest
	session    Session
	leftTimers bool
	redirect   string // the next request's option of that name, unless it is "follow"
	where      *whereabouts
	causes     string // the lines that follow the stack of what the call throws
}

type callKey struct{}

func callOf(ctx context.Context) *call {
	current, _ := ctx.Value(callKey{}).(*call)
	return current
}

func wireSession(session Session) abi.Session {
	return abi.Session{UserID: session.UserID, ProjectID: session.ProjectID, AgentID: session.AgentID}
}

// run makes a call. Its error is worded for the caller; a stack goes to the log.
func (g *guest) run(ctx context.Context, entry entry) ([]byte, error) {
	if g.ended != nil {
		return nil, fmt.Errorf("the package no longer serves, since an earlier call ended its instance: %w", g.ended)
	}
	input, err := abi.Encode(entry.input)
	if err == nil && g.instance == nil {
		g.instance, err = g.module.InstantiateIn(ctx, g.host.surroundings)
	}
	if err != nil {
		return nil, g.explain(entry, err)
	}
	g.busy = true
	current := &call{guest: g, session: entry.session, where: g.watch()}
	output, err := g.instance.Call(context.WithValue(ctx, callKey{}, current), entry.export, input)
	g.busy = false
	if g.instance.Dead() {
		g.stop()
	}
	if message, failed := abi.Failure(entry.export, output); err == nil && failed {
		err = &plugin.GuestError{Message: message}
	}
	if err != nil {
		current.logFailure(entry, err)
		return nil, g.explain(entry, err)
	}
	if current.leftTimers {
		g.reportLostWork(ctx, entry.name)
	}
	result := "the result of " + entry.name
	return output, cmp.Or(checkSize(result, output), checkDepth(result, output))
}

func (g *guest) stop() {
	if g.instance != nil {
		g.instance.Close()
		g.instance = nil
	}
}

// logFailure logs what the caller is not told: where the call was, and the errors behind its error.
func (c *call) logFailure(entry entry, err error) {
	thrown, isThrow := errors.AsType[*plugin.GuestError](err)
	switch {
	case c.ended != nil:
	case errors.Is(err, context.DeadlineExceeded) && c.where.stopped != "":
		text := entry.name + " timed out" + c.where.stopped
		place, _, _ := strings.Cut(text, "\n")
		c.log(Line{Level: "error", FromHost: true, Text: text, Detail: "\n" + place})
	case isThrow && (c.causes != "" || strings.Contains(thrown.Message, "\n    at ")):
		c.log(Line{Level: "error", Text: strings.TrimSpace(thrown.Message) + c.causes, Detail: c.causes})
	}
}

func (g *guest) explain(entry entry, err error) error {
	name := entry.name
	thrown, isThrow := errors.AsType[*plugin.GuestError](err)
	fault, isUnread := unreadRequest(err)
	if isUnread = isUnread && !isThrow; isUnread && g.trust == kernel.Untrusted {
		g.ended = untrustedRequest("its request was also malformed: " + fault)
	}
	switch {
	case g.ended != nil:
		return fmt.Errorf("%s ended the instance: %w", name, g.ended)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s timed out after %s and was stopped; --timeout sets the limit", name, g.host.settings.Timeout)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("%s was cancelled", name)
	case isUnread:
		return fmt.Errorf("%s made an HTTP request that the sandbox cannot read: %s; pass the parts of a URL through encodeURIComponent, and use a standard method", name, fault)
	case !isThrow:
		return fmt.Errorf("%s failed: %w", name, err)
	}
	cause, _, _ := strings.Cut(thrown.Message, "\n    at ")
	cause = strings.TrimSpace(cause)
	if g.instance == nil { // the one throw that ends an instance
		return fmt.Errorf("%s ran out of memory; the limit is %s", name, diag.Size(compiler.HeapLimit))
	}
	if _, rest, ok := strings.Cut(cause, entry.export+" returned a promise"); ok {
		cause = name + " returned a promise" + rest // the author has never heard of the export
	}
	return errors.New(cause)
}
