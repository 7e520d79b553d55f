package document

import "neuralis/internal/diag"

// An Overlay holds, by absolute path, texts that are read in place of the files on disk.
// It lets edits be tried before anything is written. A nil Overlay reads the disk.
type Overlay map[string]string

// Read is the function Read, through the overlay.
func (o Overlay) Read(path string, findings *diag.List) *diag.Source {
	return o.readUpTo(path, MaxFileSize, findings)
}

func (o Overlay) readUpTo(path string, limit int64, findings *diag.List) *diag.Source {
	if text, edited := o[path]; edited {
		return Decode(path, text, findings)
	}
	return readFile(path, limit, findings)
}

// ReadJSON is the function ReadJSON, through the overlay.
func (o Overlay) ReadJSON(path string, findings *diag.List) *Value {
	source := o.Read(path, findings)
	if source == nil {
		return nil
	}
	return ParseJSON(source, findings)
}
