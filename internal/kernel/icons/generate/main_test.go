package main

import (
	"testing"

	"neuralis/internal/testenv"
)

func TestTableIsCurrent(t *testing.T) {
	want, err := table(testenv.NodeModule(t, "lucide-static"))
	if err != nil {
		t.Fatal(err)
	}
	if testenv.Read(t, "..", "lucide.txt") != string(want) {
		t.Error("lucide.txt differs from the pinned package: run go generate ./internal/kernel/icons")
	}
}
