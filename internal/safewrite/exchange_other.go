//go:build !linux && !darwin

package safewrite

import "errors"

func exchange(_, _ string) error {
	return errors.ErrUnsupported
}
