//go:build unix

package process

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestRunTellsHowAProgramEnded(t *testing.T) {
	t.Parallel()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx       context.Context
		limit     time.Duration
		words     []string
		want      string
		isFailure bool
	}{
		{t.Context(), 0, []string{"sh", "-c", "echo out; echo err >&2"}, "out\nerr\n<nil>", false},
		{t.Context(), time.Hour, []string{"sh", "-c", "echo why; exit 3"}, "failed (exit status 3):\nwhy", true},
		{t.Context(), time.Millisecond, []string{"sleep", "600"}, "timed out after 1ms", true},
		{t.Context(), 0, []string{"./absent"}, "cannot run ./absent", false},
		{cancelled, time.Hour, []string{"true"}, "context canceled", false},
	} {
		output, err := Run(c.ctx, c.limit, exec.Command(c.words[0], c.words[1:]...))
		if _, isFailure := errors.AsType[*Failure](err); isFailure != c.isFailure || !strings.Contains(fmt.Sprint(output, err), c.want) {
			t.Errorf("%v gives %q, %v", c.words, output, err)
		}
	}
}
