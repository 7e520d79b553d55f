package templates

import "io/fs"

// Read returns an embedded file. It panics, since only a wrong name in our own code can make it fail.
func Read(files fs.FS, name string) string {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// FilesBelow lists the files of an embedded folder, at any depth.
func FilesBelow(files fs.FS, folder string) []string {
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
