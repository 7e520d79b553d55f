//go:build !linux && !darwin

package ship

import "errors"

func exchange(_, _ string) error {
	return errors.ErrUnsupported
}
