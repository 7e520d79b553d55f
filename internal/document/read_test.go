package document

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestReadNamesWhatIsWrongWithAFile(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"marked": "\xff\xfe{\x00}\x00", "little": "{\x00}\x00", "big": "\x00{\x00}", "png": "\x89PNG\r\n\x1a\n\x00\x00",
		"latin": "caf\xe9", "folder/a": "", "huge": "",
	})
	for _, err := range []error{
		os.Symlink("nothing", filepath.Join(dir, "dangling")),
		os.Symlink("loop", filepath.Join(dir, "loop")),
		os.Truncate(filepath.Join(dir, "huge"), 1<<32),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, says := range map[string]string{
		"marked": "UTF-16", "little": "UTF-16", "big": "UTF-16", "png": "binary", "latin": "0xE9", "folder": "a folder",
		"huge": "limit is 16 MiB", "dangling": "leads to nothing", "loop": "in a circle", "missing": "does not exist",
	} {
		var findings diag.List
		source := Read(vfs.Disk, filepath.Join(dir, name), &findings)
		if len(findings) != 1 || !strings.Contains(findings[0].Message, says) || (source != nil) != (name == "latin") {
			t.Errorf("%s gives %+v, want %q", name, findings, says)
		}
	}
}
