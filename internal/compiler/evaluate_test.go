package compiler

import (
	"errors"
	"testing"
	"time"
)

func TestEvaluate(t *testing.T) {
	text, err := Evaluate(t.Context(), `["é", typeof Host, typeof fetch, typeof std, typeof __engine].join()`, time.Minute)
	if err != nil || text != "é,undefined,undefined,undefined,undefined" {
		t.Errorf("got %q, %v", text, err)
	}
	for script, want := range map[string]Fault{"(": BadSyntax, "null.a": Threw, "for (;;) {}": TimedOut} {
		timeout := time.Minute
		if want == TimedOut {
			timeout = 50 * time.Millisecond
		}
		_, err := Evaluate(t.Context(), script, timeout)
		if fault, ok := errors.AsType[*ProgramError](err); !ok || fault.Fault != want {
			t.Errorf("%s gives %v", script, err)
		}
	}
}
