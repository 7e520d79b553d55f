package project

import (
	"strings"
	"testing"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestCheck(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"package.json": `{"name": "demo", "neuralis": {}}`})
	check := func(timeout time.Duration) (diag.List, error) {
		pkg, err := kernel.Load(t.Context(), vfs.New(nil), dir, kernel.Declared)
		testenv.Must(t, err)
		return CheckAdmission(t.Context(), pkg, timeout, func(string) {})
	}
	fails := func(timeout time.Duration, want string) {
		t.Helper()
		if _, err := check(timeout); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	fails(AdmissionTimeout, "--kernel")
	testenv.InstallKernel(t, dir)
	fails(AdmissionTimeout, "npm install --save-dev @neuralis/agent-core")
	provider := testenv.InstallProvider(t, dir)
	if findings, err := check(AdmissionTimeout); err != nil || len(findings) > 0 {
		t.Errorf("a sound package gives %+v, %v", findings, err)
	}
	testenv.Write(t, dir, map[string]string{"tools/taken.json": "{}"})
	if findings, err := check(AdmissionTimeout); err != nil || len(findings) != 1 || !findings.HasErrors() || !strings.HasSuffix(findings[0].Place.Path(), "taken.json") {
		t.Errorf("a refused package gives %+v, %v", findings, err)
	}
	for code, want := range map[string]string{
		`throw new Error("no database")`:                "no database",
		`export const validate = () => ({ ok: false })`: "no list of errors",
		`process.exit(0)`:                               "no list of errors",
	} {
		testenv.Write(t, provider, map[string]string{"validator.js": code})
		fails(AdmissionTimeout, want)
	}
	testenv.Write(t, provider, map[string]string{"validator.js": "for (;;) {}"})
	fails(100*time.Millisecond, "timed out")
}
