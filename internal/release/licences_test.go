package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/cli"
	"neuralis/internal/pinned"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "neuralis") {
		cli.Main()
	}
	testenv.Main(m)
}

func TestEveryLinkedModuleHasItsLicence(t *testing.T) {
	text, err := thirdPartyLicences()
	if err != nil {
		t.Fatal(err)
	}
	for _, pkg := range pinned.All {
		if !strings.Contains(string(text), "\n"+pkg.String()+": ") {
			t.Errorf("%s is missing", pkg)
		}
	}
	for _, part := range []string{"Fabrice Bellard", "Rich Felker", "UNICODE LICENSE V3", "This database is in the public domain"} {
		if !strings.Contains(string(text), part) {
			t.Errorf("%q is missing", part)
		}
	}
	for module, linked := range map[string]bool{"spf13/cobra": true, "inconshreveable/mousetrap": true /* Windows only */, "pgregory.net/rapid": false} {
		if strings.Contains(string(text), module+" v") != linked {
			t.Errorf("%s: linked is %v, but the licences say otherwise", module, linked)
		}
	}
}

func TestAWorkWithoutALicenceStopsTheRelease(t *testing.T) {
	_, err := licencesIn(map[string]string{"unlicensed": testenv.Dir(t, map[string]string{"README.md": ""})})
	if err == nil || !strings.Contains(err.Error(), "unlicensed") {
		t.Errorf("got %v", err)
	}
}
