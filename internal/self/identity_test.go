package self

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIdentityTellsBuildsApart(t *testing.T) {
	t.Parallel()
	of := func(release, content string) string {
		path := filepath.Join(t.TempDir(), "neuralis")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return identify(release, func() (string, error) { return path, nil })
	}
	withID := func(letter string) string { return "\xff Go build ID: \"" + strings.Repeat(letter, 83) + "\"\n" }
	long := strings.Repeat("x", 100<<10)
	unreadable := func() (string, error) { return "", os.ErrNotExist }
	for name, c := range map[string]struct {
		a, b string
		same bool
	}{
		"a release on two platforms":     {of("1.0.0", withID("a")), of("1.0.0", withID("b")), true},
		"two releases":                   {of("1.0.0", ""), of("1.0.1", ""), false},
		"two snapshots of one commit":    {of("1.0.0-SNAPSHOT-1", withID("a")), of("1.0.0-SNAPSHOT-1", withID("b")), false},
		"a build from source and a copy": {of("", withID("a")), of("", withID("a")), true},
		"two builds from source":         {of("", withID("a")), of("", withID("b")), false},
		"two builds without a build ID":  {of("", long+"a"), of("", long+"b"), false},
		"two that cannot be read":        {identify("", unreadable), identify("", unreadable), false},
	} {
		if (c.a == c.b) != c.same {
			t.Errorf("%s: %s and %s", name, c.a, c.b)
		}
	}
}

func TestTheBuildIDIsFoundWithoutReadingTheWholeExecutable(t *testing.T) {
	t.Parallel()
	path, _ := os.Executable()
	if id, err := buildID(path); err != nil || len(id) > 100 {
		t.Errorf("got %d bytes, %v", len(id), err)
	}
}
