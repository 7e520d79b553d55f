package vfs

import (
	"os"
	"path/filepath"
	"strings"
)

// A WorkDir is the folder in which a command's relative paths start: an absolute path without links, or "" for the process's own.
type WorkDir string

// Path returns a path that the user typed in a form that can be opened. It is not cleaned, so that AsTyped can restore it.
func (w WorkDir) Path(typed string) string {
	if w == "" || typed == "" || os.IsPathSeparator(typed[0]) || filepath.VolumeName(typed) != "" {
		return typed
	}
	return string(w) + string(filepath.Separator) + typed
}

// Abs is Path, absolute and clean. The result stays relative only if the process's own folder is gone.
func (w WorkDir) Abs(typed string) string {
	if path, err := filepath.Abs(w.Path(typed)); err == nil {
		return path
	}
	return typed
}

// AsTyped undoes Path for each word of a message. Cleaning drops a leading "..", so it also restores as many as the arguments have.
func (w WorkDir) AsTyped(message string, args ...string) string {
	if w == "" {
		return message
	}
	climbs, up := 0, ""
	for _, arg := range args {
		climbs = max(climbs, strings.Count(arg, ".."))
	}
	const separator = string(filepath.Separator)
	var pairs []string
	for dir := range Upwards(string(w)) {
		pairs, up = append(pairs, " "+dir+separator, " "+up, `"`+dir+separator, `"`+up), up+".."+separator
		if climbs--; climbs < 0 {
			break
		}
	}
	return strings.NewReplacer(pairs...).Replace(" " + message)[1:]
}
