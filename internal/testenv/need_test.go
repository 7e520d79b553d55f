//go:build unix

package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// recorder is a stand-in for a test. It keeps the first way in which it was ended.
type recorder struct {
	testing.TB
	ended string
}

func (r *recorder) Skip(args ...any) {
	if r.ended == "" {
		r.ended = fmt.Sprint(args...)
	}
}

func (r *recorder) Fatalf(format string, args ...any) { r.ended = fmt.Sprintf(format, args...) }

func TestNeed(t *testing.T) {
	standIns := t.TempDir()
	for name, script := range map[string]string{"openssl": "echo LibreSSL 3.3.6", "git": "exit 1", "python3": "echo Python 3.12.1"} {
		Must(t, os.WriteFile(filepath.Join(standIns, name), []byte("#!/bin/sh\n"+script), 0o700))
	}
	t.Setenv("PATH", standIns)
	for _, c := range []struct{ ci, program, want string }{
		{"", "jq", "skipped: jq is not on the PATH"},
		{"", "openssl", "skipped: /openssl is not OpenSSL 3 or later"},
		{"", "git", "skipped: /git is not a working Git"},
		{"true", "jq", "CI must run this test (see .ci/tools), but jq is not on the PATH"},
		{"true", "python3", ""},
	} {
		t.Setenv("CI", c.ci)
		test := &recorder{TB: t}
		Need(test, c.program)
		if got := strings.ReplaceAll(test.ended, standIns, ""); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
