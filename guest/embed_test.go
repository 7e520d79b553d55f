package guest

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"testing"
)

func TestEverySourceIsEmbeddedAndNoTest(t *testing.T) {
	test := regexp.MustCompile(`(^|/)testdata/|[._]test\.`)
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		isSource := !test.MatchString(name) && path.Ext(name) == ".ts"
		if _, err := fs.Stat(FS, name); (err == nil) != isSource {
			t.Errorf("%s: embedded is %t; change the patterns in embed.go", name, err == nil)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
