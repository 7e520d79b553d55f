package abi

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"testing"

	"neuralis/guest"
)

// failingHost is a stand-in whose reads fail with the system's own words.
type failingHost struct{ Host }

func (failingHost) ReadData(context.Context, string) ([]byte, error) {
	return []byte("half"), errors.New("open /home/someone/data/a: permission denied")
}

func TestTheThreeListsOfHostFunctionsAgree(t *testing.T) {
	mirror, err := fs.ReadFile(guest.FS, "pdk/wire.ts")
	if err != nil {
		t.Fatal(err)
	}
	functions := Functions(failingHost{})
	for _, function := range functions {
		if !strings.Contains(Interface, " "+function.Name+"(request: PTR): PTR;") || !strings.Contains(string(mirror), " "+function.Name+": [") {
			t.Errorf("%s is not in both the interface file and wire.ts", function.Name)
		}
	}
	if declared := strings.Count(Interface, "): PTR;"); declared != len(functions) {
		t.Errorf("the interface file declares %d host functions, and %d are served", declared, len(functions))
	}
}

func TestAFailureIsOnlyACode(t *testing.T) {
	read := Functions(failingHost{})[0]
	for request, code := range map[string]Code{`{"path":"a"}` + "\n": IOError, `{"path":7}`: InvalidRequest, "": InvalidRequest} {
		if got, want := string(read.Handle(t.Context(), []byte(request))), `{"ok":false,"error":"`+string(code)+"\"}\n"; got != want {
			t.Errorf("%q gave %q, want %q", request, got, want)
		}
	}
}
