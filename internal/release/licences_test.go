package main

import (
	"strings"
	"testing"

	"neuralis/internal/pinned"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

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
	for module, linked := range map[string]bool{"spf13/cobra": true, "inconshreveable/mousetrap": true /* Windows only */, "pgregory.net/rapid": false} {
		if strings.Contains(string(text), module+" v") != linked {
			t.Errorf("%s: linked is %v, but the licences say otherwise", module, linked)
		}
	}
}

func TestAWorkWithoutALicenceStopsTheRelease(t *testing.T) {
	_, err := gatherLicences(map[string]pinned.Files{"unlicensed": {"README.md": nil}})
	if err == nil || !strings.Contains(err.Error(), "unlicensed") {
		t.Errorf("got %v", err)
	}
}
