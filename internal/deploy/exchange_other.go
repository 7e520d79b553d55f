//go:build !linux && !darwin

package deploy

import "errors"

func exchange(_, _ string) error {
	return errors.ErrUnsupported
}
