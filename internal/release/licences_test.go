package main

import (
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

func TestEveryLinkedModuleHasItsLicence(t *testing.T) {
	folders, err := linkedModules()
	if err != nil {
		t.Fatal(err)
	}
	text, err := gatherLicences(folders)
	if err != nil {
		t.Fatal(err)
	}
	for module, linked := range map[string]bool{"spf13/cobra": true, "inconshreveable/mousetrap": true /* Windows only */, "pgregory.net/rapid": false} {
		if strings.Contains(string(text), module+" v") != linked {
			t.Errorf("%s: linked is %v, but the licences say otherwise", module, linked)
		}
	}
}

func TestAWorkWithoutALicenceStopsTheRelease(t *testing.T) {
	_, err := gatherLicences(map[string]string{"unlicensed": testenv.Dir(t, map[string]string{"README.md": ""})})
	if err == nil || !strings.Contains(err.Error(), "unlicensed") {
		t.Errorf("got %v", err)
	}
}
