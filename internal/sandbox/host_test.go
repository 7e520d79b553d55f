package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"neuralis/internal/kernel"
	"neuralis/internal/testenv"
)

func TestParallelCallersEachGetTheirOwnAnswer(t *testing.T) {
	l := openLab(t, Settings{})
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			got := l.as(Session{UserID: fmt.Sprint("u", i)}, "who", fmt.Sprint(i))
			if want := fmt.Sprintf(`[%d,"u%d","untrusted"]`, i, i); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	group.Wait()
	l.want("counts", "0", "[1,33]")
}

func TestSettingsWinOverTheScenario(t *testing.T) {
	world := scenarioOf(t, `"trust": "trusted", "session": {"userId": "u1", "features": []}`)
	granted := Session{Features: []string{"lab.use"}}
	openLab(t, Settings{Scenario: world}).want("who", "0", `failed: the tool "lab" needs the feature "lab.use"`)
	openLab(t, Settings{Scenario: world, Session: granted}).want("who", "0", `[0,"u1","trusted"]`)
	granted.UserID = "u2"
	openLab(t, Settings{Scenario: world, Session: granted, Trust: kernel.Untrusted}).want("who", "0", `[0,"u2","untrusted"]`)
}

func TestRefusedCallsNeverEnterTheSandbox(t *testing.T) {
	l := openLab(t, Settings{})
	for _, call := range [][2]string{{"lba", `{"do": "echo"}`}, {"lab", ``}, {"lab", `{"do": 1}`}, {"lab", `[]`}, {"lab", `{"do"`}} {
		if result := l.CallTool(t.Context(), call[0], json.RawMessage(call[1]), Session{}); !result.IsError {
			t.Errorf("%q gives %s", call, result.JSON)
		}
	}
	if response := l.CallRoute(t.Context(), Request{Method: "GET", Target: "lab/1"}, Session{Features: []string{"lab"}}); response.Status != 403 {
		t.Errorf("a caller without the feature gets %d", response.Status)
	}
	if l.main().instance != nil {
		t.Error("an instance was started")
	}
}

func TestRoutes(t *testing.T) {
	l := openLab(t, Settings{Session: Session{UserID: "u"}})
	for request, want := range map[[3]string]string{
		{"get", "/lab/a%2Fb/c/./d/../e?id=9&q=1&q=a+b;%26%zz&flag#top", `"dropped"`}: `{"status":200,"body":[["lab","a/b","c","e"],{"*":"c/e","flag":"","id":"a/b","q":"a b;&%zz"},null,"u","lab","untrusted"]}`,

		{"GET", "other", ""}:                    `{"status":404,"body":{"error":"no route of lab matches \"other\"; use \"lab/:id/*\""}}`,
		{"PUT", "lab/1", ""}:                    `{"status":405,`,
		{"POST", "lab/1", `{"throws": true}`}:   `{"status":500,"body":{"error":"Error: route boom"}}`,
		{"POST", "lab/1", `{`}:                  `{"status":400,`,
		{"POST", "lab/1", nested(maxDepth + 1)}: `{"status":400,`,

		{"POST", "lab/1", strings.Repeat("1", MaxPayload+1)}: `{"status":413,`,
	} {
		response := l.CallRoute(t.Context(), Request{request[0], request[1], json.RawMessage(request[2])}, Session{})
		if got := string(RouteJSON(response)); !strings.HasPrefix(got, want) {
			t.Errorf("%.40q gives %s", request, got)
		}
	}
	l.logged("the body is dropped", "at POST (src/routes/lab.ts:10:")
}

func TestIsErrorIsReadAsJavaScriptWould(t *testing.T) {
	l := openLab(t, Settings{})
	for value, want := range map[string]bool{`true`: true, `1`: true, `"no stock"`: true, `false`: false, `null`: false, `0`: false, `""`: false} {
		if result := l.CallTool(t.Context(), "lab", json.RawMessage(`{"do": "flags", "with": `+value+`}`), Session{}); result.IsError != want {
			t.Errorf("%s has IsError %t", result.JSON, result.IsError)
		}
	}
}

func TestLogsAreReadableAndSafeToPrint(t *testing.T) {
	l := openLab(t, Settings{})
	l.want("logs", "0", "null")
	l.logged("[lab] info: 1 null 2n { self: [Circular", "[lab] info: \n", "[lab] error:     at logs (src/tools/lab.ts:31:",
		"[lab] warn: two\n[lab] warn: lines \\u001b[2J {\"n\":1}\n")
	l.want("inert", "0", "[{},null]")
}

func TestTheClockIsRealAndRandomnessFresh(t *testing.T) {
	var seen [2][2]float64
	for i := range seen {
		before := time.Now().UnixMilli()
		if err := json.Unmarshal([]byte(openLab(t, Settings{}).as(Session{}, "chance", "0")), &seen[i]); err != nil {
			t.Fatal(err)
		}
		if now := int64(seen[i][0]); now < before || now > time.Now().UnixMilli() {
			t.Errorf("the guest's clock says %s", time.UnixMilli(now))
		}
	}
	if seen[0][1] == seen[1][1] {
		t.Errorf("two instances drew %v", seen[0][1])
	}
}

func TestAScenarioNeverOverwritesKeptData(t *testing.T) {
	world := scenarioOf(t, `"data": {"a": "seed", "b": "seed"}`)
	l := openLab(t, Settings{Scenario: world})
	l.want("read", `"a"`, "4")
	l.want("write", `"c"`, `{"ok":true}`)
	l.logged("goes to a scratch folder")
	l.Close()
	if _, err := os.Stat(l.Data().Path); err == nil || strings.HasPrefix(l.Data().Path, l.Package().Dir) {
		t.Errorf("%s is not a scratch folder that Close removes", l.Data().Path)
	}

	kept := testenv.Dir(t, map[string]string{"a": "the user's"})
	l = openLab(t, Settings{Scenario: world, DataDir: kept, FreshData: true})
	l.want("read", `"a"`, "10")
	l.want("write", `"a"`, `{"ok":true}`)
	openLab(t, Settings{Scenario: world, DataDir: kept})
	if a, b := testenv.Read(t, kept, "a"), testenv.Read(t, kept, "b"); a != "the user's" || b != "seed" {
		t.Errorf("a is %q and b is %q", a, b)
	}
}
