package archive

import (
	"io"
	"slices"
	"strings"
)

// ReadUnverified returns the files of a .tgz, signed or not, within the limits of Verify. Nobody vouches for them.
// Where there is a package/ folder, as here and in npm's archives, it returns the files below it.
func ReadUnverified(in io.Reader) ([]File, error) {
	entries, err := readEntries(in)
	if err != nil {
		return nil, err
	}
	packed := slices.DeleteFunc(slices.Clone(entries), func(file File) bool { return !strings.HasPrefix(file.Path, filesFolder) })
	if len(packed) == 0 {
		return entries, nil
	}
	for i := range packed {
		packed[i].Path = strings.TrimPrefix(packed[i].Path, filesFolder)
	}
	return packed, nil
}
