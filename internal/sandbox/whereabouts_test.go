package sandbox

import (
	"io"
	"net/http"
	"regexp"
	"testing"
	"time"

	"neuralis/internal/kernel"
)

func TestATimeOutSaysWhereTheCallWas(t *testing.T) {
	l := openLab(t, Settings{Trust: kernel.Trusted, Guard: standInNetwork(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body) // only then does the server notice that the client has gone
		<-r.Context().Done()
	})})
	const hang = `"http://api.example.com/"`
	for _, c := range []struct{ experiment, input, want string }{
		{"spins", "0", `in spin at src/stuck.ts:[45]\n.*\n.*at spins \(src/stuck.ts:10:`},
		{"matches", "0", `in matches at src/stuck.ts:13\n.*at test \(built-in\)`},
		{"naps", "0", `while it waited for a timer in naps at src/stuck.ts:16\n`},
		{"posts", hang, `while it waited for a request in posts at src/stuck.ts:20\n.*at fetch \(added global\)`},
		{"yields", "0", `in yields at src/stuck.ts:23\n`},
		{"gathers", "0", `in spin at (.*\n)+.*at gathers \(src/stuck.ts:26:`},
	} {
		want := regexp.MustCompile(`error: the tool "lab" timed out ` + c.want)
		// On a busy machine a short limit may end the call before it gets there.
		for l.settings.Timeout = 30 * time.Millisecond; !want.MatchString(l.log.String()); l.settings.Timeout *= 3 {
			if l.settings.Timeout > 5*time.Second {
				t.Fatalf("%s: the log lacks %s:\n%s", c.experiment, want, &l.log)
			}
			l.want(c.experiment, c.input, `failed: the tool "lab" timed out after`)
		}
		l.log.Reset()
	}
}
