package registry

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"neuralis/internal/capability"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
)

const importForeverInto = "NEURALIS_TEST_IMPORT_FOREVER"

func TestMain(m *testing.M) {
	if dir := os.Getenv(importForeverInto); dir != "" {
		importForever(dir)
	}
	os.Exit(m.Run())
}

func manifest(slug string, content int) capability.Manifest {
	return capability.Manifest{Value: document.ParseValue("", fmt.Appendf(nil, `{"slug": %q, "content": %d}`, slug, content))}
}

func imported(slug string, number int) Record {
	return Record{slug, "id-" + slug, number, capability.Tenant, &Provenance{Signer: "first"}, manifest(slug, number)}
}

func list(t *testing.T, dir string) []Record {
	t.Helper()
	r, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	records, err := r.List()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestConcurrentPublishesLoseNothing(t *testing.T) {
	const writers = 12
	dir := filepath.Join(t.TempDir(), "new")
	records := make([]Record, writers)
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			var err error
			if records[i], _, err = Publish(t.Context(), dir, manifest(fmt.Sprint("s", i%3), i), capability.Tenant); err != nil {
				t.Error(err)
			}
			if _, err := Open(dir); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	r, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	for i, record := range records {
		stored, err := r.Get(record.Slug, record.Version)
		if err != nil || stored.Manifest.Get("content").Text != fmt.Sprint(i) || stored.DefinitionID != record.DefinitionID {
			t.Errorf("publish %d became %+v, %v", i, stored, err)
		}
	}
}

// importForever imports a pack of three at ever higher versions, and says when the first is in.
func importForever(dir string) {
	number := 1
	if r, err := Open(dir); err == nil && len(r.index.Capabilities) > 0 {
		number = r.index.Capabilities["a"].latest().Number + 1
	}
	for ; ; number++ {
		if _, err := Import(context.Background(), dir, []Record{imported("a", number), imported("b", number), imported("c", number)}, SignerPolicy{}); err != nil {
			panic(err)
		}
		fmt.Println("imported")
	}
}

func TestAKilledImportIsWholeOrAbsent(t *testing.T) {
	dir := t.TempDir()
	for round := range 15 {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), importForeverInto+"="+dir)
		out, _ := child.StdoutPipe()
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		recovered := bufio.NewScanner(out).Scan()
		time.Sleep(time.Duration(round) * 700 * time.Microsecond) // to vary the moment
		_, _ = child.Process.Kill(), child.Wait()
		records := list(t, dir)
		if !recovered || len(records) != 3 || records[0].Version != records[1].Version || records[1].Version != records[2].Version {
			t.Fatalf("round %d: recovered = %v, and the registry has %+v", round, recovered, records)
		}
	}
}

func TestAManifestThatTheIndexLostIsKept(t *testing.T) {
	const lost = `{"slug": "a", "name": "From the other branch"}`
	dir := testenv.Dir(t, map[string]string{indexFile: `{"format": 1, "capabilities": {}}`, "capabilities/a@1.json": lost})
	if _, err := Import(t.Context(), dir, []Record{imported("a", 1)}, SignerPolicy{}); err != nil || len(list(t, dir)) != 1 {
		t.Fatalf("the import gives %v", err)
	}
	kept, _ := filepath.Glob(filepath.Join(dir, "capabilities/a@1.json.*.unlisted"))
	if len(kept) != 1 || testenv.Read(t, dir, "capabilities/"+filepath.Base(kept[0])) != lost {
		t.Errorf("it keeps %q", kept)
	}
}

func TestAFailedWriteLeavesNothingOfAPack(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{indexFile: `{"format": 1, "capabilities": {}}`, "capabilities/b@1.json/in-the-way": ""})
	if _, err := Import(t.Context(), dir, []Record{imported("a", 1), imported("b", 1)}, SignerPolicy{}); err == nil {
		t.Fatal("the import succeeds")
	}
	if _, err := os.Stat(filepath.Join(dir, "capabilities/a@1.json")); err == nil || len(list(t, dir)) > 0 {
		t.Error("a part of the pack is there")
	}
}

func TestProvenanceConflicts(t *testing.T) {
	dir := t.TempDir()
	if _, err := Import(t.Context(), dir, []Record{imported("a", 2)}, SignerPolicy{}); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Publish(t.Context(), dir, manifest("local", 1), capability.Tenant); err != nil {
		t.Fatal(err)
	}
	for says, change := range map[string]func(*Record){
		"changed keys":      func(r *Record) { r.Provenance.Signer = "second" },
		"holds another":     func(r *Record) { r.DefinitionID = "other" },
		"other content":     func(r *Record) { r.Version = 2 },
		"older":             func(r *Record) { r.Version = 1 },
		"shadow":            func(r *Record) { r.Scope = capability.Shared },
		"published in this": func(r *Record) { r.Slug = "local" },
	} {
		record := imported("a", 3)
		change(&record)
		_, err := Import(t.Context(), dir, []Record{imported("fresh", 1), record}, SignerPolicy{})
		if _, refused := errors.AsType[*Refusal](err); !refused || !strings.Contains(err.Error(), says) || len(list(t, dir)) != 2 {
			t.Errorf("%s: %v", says, err)
		}
	}
	if _, _, err := Publish(t.Context(), dir, manifest("a", 9), capability.Tenant); err == nil {
		t.Error("an imported capability is published over")
	}
	for number, want := range map[int]int{2: 0, 5: 1} {
		if added, err := Import(t.Context(), dir, []Record{imported("a", number)}, SignerPolicy{}); err != nil || len(added) != want {
			t.Errorf("version %d adds %d, %v", number, len(added), err)
		}
	}
}

func TestDamageIsReportedAndNeverWrittenOver(t *testing.T) {
	for says, files := range map[string]map[string]string{
		"upgrade":        {indexFile: `{"format": 2, "capabilities": []}`},
		"merge conflict": {indexFile: "{\n<<<<<<< HEAD\n"},
		"not a registry": {indexFile: `{"name": "something else"}`},
		"unexpected end": {indexFile: ""},
		"not a capab":    {indexFile: `{"format": 1, "capabilities": {"../a": {"versions": [{"version": 1}]}}}`},
		"missing":        {"capabilities/a@1.json": "{}"},
	} {
		dir := testenv.Dir(t, files)
		if _, _, err := Publish(t.Context(), dir, manifest("a", 1), capability.Tenant); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", says, err)
		}
		for name, text := range files {
			if testenv.Read(t, dir, name) != text {
				t.Errorf("%s: %s has changed", says, name)
			}
		}
	}
}
