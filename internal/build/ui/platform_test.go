package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTheKernelDecidesTheTableAndTheVersion(t *testing.T) {
	dir := workspace(t, `export { version } from "react";`, nil)
	testenv.InstallKernel(t, dir)
	build(t, dir, Options{})
	expect(t, inNode(t, dir, `globalThis.__stand_in_table__ = { react: { version: "shared" } }; console.log((await load()).version + "")`), "shared")
	path := filepath.Join(dir, RecordPath)
	record, err := os.ReadFile(path)
	testenv.Must(t, err)
	var withKernel, without diag.List
	readRecord(path, 7, &withKernel)
	readRecord(path, hostAPIVersion, &without)
	if !strings.Contains(string(record), `"version": 7`) || len(withKernel) != 0 || len(without) != 1 {
		t.Errorf("%s gives %+v and %+v", record, withKernel, without)
	}
}
