package trial

import (
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"neuralis/internal/capability"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func interpreter(t *testing.T, isolated bool) *Python {
	t.Helper()
	testenv.Need(t, "python3")
	if isolated {
		testenv.Need(t, "bwrap")
	}
	found, err := FindPython(t.Context(), isolated)
	testenv.Must(t, err)
	return found
}

// run runs one test, given by its members, of a tool with the parameters a and b.
func run(t *testing.T, python *Python, limit time.Duration, code, test string) PythonResult {
	t.Helper()
	workspace := capability.Load(vfs.Disk, testenv.Dir(t, map[string]string{
		"capability.json": `{"slug": "a", "name": "A"}`,
		"tools.json":      `[{"kind": "python_sandboxed", "name": "t", "parameters": [{"name": "a"}, {"name": "b"}], "config": {"source_file": "t.py"}}]`,
		"tools/t.py":      code,
		"testing.json":    `{"implementation_tests": [{"tool": "t", "input": {"a": 1}, "variables": {"v": "é"}, ` + test + `}]}`,
	}), capability.Tenant, nil)
	results, err := python.Run(t.Context(), workspace.Manifest, limit)
	if err != nil || workspace.Findings.HasErrors() {
		t.Fatal(err, workspace.Findings)
	}
	return results[0]
}

func TestPassing(t *testing.T) {
	python := interpreter(t, false)
	t.Setenv("INHERITED", "yes")
	for code, test := range map[string]string{
		"def handler(args): print('noise'); return args":                             `"expected": {"a": 1.0}`,
		"def handler(params, state): return state":                                   `"expected": {"v": "é"}`,
		"def handler(args, context=None): return context['variables']['v']":          `"expected": "é"`,
		"def handler(b, a, variables): return [a, b, variables['v']]":                `"expected": [1, null, "é"]`,
		"def handler(params, state=None, retries=3): return [state, retries]":        `"expected": [{"v": "é"}, 3]`,
		"def handler(a, b=2, /): return [a, b]":                                      `"expected": [1, 2]`,
		"import html.parser as p\ndef handler(): return p.HTMLParser()":              `"expected": 7, "dependencies": [{"module": "html", "attribute": "parser.HTMLParser", "result": 7}]`,
		"async def handler(**named): return named":                                   `"expected": {"a": 1}`,
		"import os\ndef handler(): return sorted(set(os.environ) - {'SYSTEMROOT'})":  `"expected": []`,
		"from time import time\ndef handler(): return time()":                        `"expected": 5, "dependencies": [{"module": "time", "attribute": "time", "result": 5}]`,
		"import os\ndef handler(): return os.path.exists('none')":                    `"expected": true, "dependencies": [{"module": "os", "attribute": "path.exists", "result": true}]`,
		"import absent.api\nasync def handler(): return await absent.api.C().get(1)": `"expected": [2], "dependencies": [{"module": "absent.api", "attribute": "C.get", "result": [2], "async": true}]`,
	} {
		if result := run(t, python, time.Minute, code, test); !result.OK {
			t.Errorf("%s: %s", code, result.Finding.Message)
		}
	}
}

func TestFailing(t *testing.T) {
	python := interpreter(t, false)
	for _, test := range []struct{ code, test, says, at string }{
		{"def handler(): return {'x': [1, True]}", `"expected": {"x": [1, 1]}`, `the result["x"][1] is true, and 1 is expected`, "1"},
		{"def handler(): return {'x': 1}", `"expected": {}`, `the key "x"`, "{}"},
		{"def handler(args):\n    return args['b']", `"expected": 1`, "KeyError: 'b'", "return args['b']"},
		{"\ndef handler(:", `"expected": 1`, "SyntaxError", "def handler(:"},
		{"def other(): pass", `"expected": null`, "no function named handler", ""},
		{"def handler(): return {1}", `"expected": 1`, "not JSON", ""},
		{"import os\ndef handler(): os._exit(0)", `"expected": null`, "without a result", ""},
		{"def handler(): pass", `"expected": null, "dependencies": [{"module": "time", "attribute": "clock_face"}]`, "no attribute clock_face", ""},
	} {
		result := run(t, python, time.Minute, test.code, test.test)
		if result.OK || !strings.Contains(result.Finding.Message, test.says) || test.at != "" && result.Finding.Place.Text() != test.at {
			t.Errorf("%s: %q at %q", test.code, result.Finding.Message, result.Finding.Place.Text())
		}
	}
}

func TestTimeLimit(t *testing.T) {
	for _, isolated := range []bool{false, true} {
		result := run(t, interpreter(t, isolated), 300*time.Millisecond, "def handler():\n    while True: print('x' * 999)", `"expected": 1`)
		if !strings.Contains(result.Finding.Message, "timed out") || len(result.Output) > maxOutput {
			t.Errorf("it gives %q and %d bytes of output", result.Finding.Message, len(result.Output))
		}
	}
}

// The run without isolation shows that the server and the file can be reached at all.
func TestIsolationHidesTheNetworkAndTheUsersFiles(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	file := filepath.Join(testenv.Dir(t, map[string]string{"private": ""}), "private")
	code := fmt.Sprintf("import os, socket\ndef handler(): return [socket.socket().connect_ex(('127.0.0.1', %d)) == 0, os.path.exists(%q)]", server.Addr().(*net.TCPAddr).Port, file)
	for _, isolated := range []bool{false, true} {
		if result := run(t, interpreter(t, isolated), time.Minute, code, fmt.Sprintf(`"expected": [%t, %[1]t]`, !isolated)); !result.OK {
			t.Errorf("isolated = %v: %s", isolated, result.Finding.Message)
		}
	}
}
