package guard

import (
	"errors"
	"io/fs"
	"syscall"

	"neuralis/internal/build/abi"
)

// codeOf keeps only the kind of a failure: the system's own messages name real paths.
func codeOf(err error) error {
	if code, ok := errors.AsType[abi.Code](err); ok {
		return code
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return abi.NotFound
	case errors.Is(err, syscall.ENOTDIR):
		return abi.NotDirectory
	case errors.Is(err, syscall.ENAMETOOLONG):
		return abi.InvalidPath
	default:
		return abi.IOError
	}
}
