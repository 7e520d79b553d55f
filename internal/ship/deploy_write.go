package ship

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"neuralis/internal/safewrite"
)

// workFolder lies beside the target, on the same file system. The host ignores its dot-name.
const workFolder = ".neuralis-deploy"

// Write makes the target hold the plan's files, in one step. If it holds them already, at most the mark is written.
func (p *deployment) Write(ctx context.Context) (changed bool, err error) {
	work := filepath.Join(filepath.Dir(p.Target), workFolder)
	if err := os.MkdirAll(work, 0o777); err != nil {
		return false, fmt.Errorf("cannot write %s: %w", p.Target, err)
	}
	err = safewrite.Staging(ctx, filepath.Join(work, "lock"), filepath.Join(work, "staging"), func(staging string) error {
		upToDate, err := p.compare() // again, since another deploy may have had its turn
		if err != nil {
			return err
		}
		mark := p.markFile()
		if upToDate {
			if path := filepath.Join(p.Target, mark.Path); !mark.IsAt(path) {
				return safewrite.WriteWithin(p.Target, path, mark.Data, mark.Mode())
			}
			return nil
		}
		if err := safewrite.ReplaceFolder(ctx, p.Target, staging, append(slices.Clone(p.Files), mark), safewrite.Durable); err != nil {
			return fmt.Errorf("%s is as it was: %w", p.Target, err)
		}
		changed = true
		return nil
	})
	return changed, err
}
