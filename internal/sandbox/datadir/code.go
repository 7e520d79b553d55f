package datadir

import (
	"errors"
	"io/fs"
	"syscall"
)

// A Code is all that a guest learns of a failure: the system's own messages name real paths.
type Code string

// The host's seven codes.
const (
	InvalidPath  Code = "invalid_path"
	Escape       Code = "escape"
	NotFound     Code = "not_found"
	NotFile      Code = "not_file"
	NotDirectory Code = "not_directory"
	TooLarge     Code = "too_large"
	IOError      Code = "io_error"
)

func (c Code) Error() string { return string(c) }

func codeOf(err error) error {
	if code, ok := errors.AsType[Code](err); ok {
		return code
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return NotFound
	case errors.Is(err, syscall.ENOTDIR):
		return NotDirectory
	case errors.Is(err, syscall.ENAMETOOLONG):
		return InvalidPath
	default:
		return IOError
	}
}
