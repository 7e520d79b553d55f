// Package scaffold writes what an author starts from: new packages, new parts of one, and what editors read.
package scaffold

import (
	"io/fs"
	"strings"

	"neuralis/internal/files/filetree"
	"neuralis/templates"
)

// readEmbedded panics, since only a name that is wrong in this package can make it fail.
func readEmbedded(files fs.FS, name string) string {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// filled is a template under a new path, with each mark replaced by the text after it. The caller quotes that
// text for the file's language. It all happens in one pass, so a mark within a user's text stays as it is.
func filled(path, template string, marksAndTexts ...string) filetree.File {
	return textFile(path, strings.NewReplacer(marksAndTexts...).Replace(readEmbedded(templates.FS, template)))
}

func textFile(path, text string) filetree.File {
	return filetree.File{Path: path, Data: []byte(text)}
}

// filesBelow lists the files of an embedded folder, at any depth.
func filesBelow(files fs.FS, folder string) []string {
	var names []string
	_ = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			panic(err)
		}
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}
