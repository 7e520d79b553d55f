package ship

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// stepsAfter lists what is left to do once the folder is written.
func (s *shipment) stepsAfter(ctx context.Context, plan *deployment) ([]string, error) {
	steps, pkg := []string{}, s.pkg
	if kernel.IsMarker(pkg.ID) && vfs.Present(filepath.Join(filepath.Dir(plan.Target), pkg.ID)) {
		marker := filepath.Join(filepath.Dir(s.output), pkg.ID)
		steps = append(steps, fmt.Sprintf("Remove %s, which makes the host load all of its parent folder as one package.", diag.Printable(marker)))
	}
	trust, err := trustSteps(ctx, pkg)
	return append(steps, trust...), err
}

// trustSteps gets a package in that the host refuses as untrusted, which is how each one starts.
// An admin can raise only a package that has loaded, and the tier then stays with the folder.
func trustSteps(ctx context.Context, pkg *project.Package) ([]string, error) {
	if pkg.Trust == kernel.Untrusted {
		return nil, nil
	}
	if refused, err := refusalsAt(ctx, pkg, kernel.Trusted); err != nil {
		return nil, err
	} else if refused != "" {
		return []string{"Sign it with `neuralis pack`, and have the operator install the archive. In a project's folder it is at most trusted, where the host refuses:" + refused}, nil
	}
	refused, err := refusalsAt(ctx, pkg, kernel.Untrusted)
	if refused == "" {
		return nil, err
	}
	return []string{
		"Unless it is trusted there already, deploy it once without what the host refuses as untrusted, or no admin will see it:" + refused,
		"Have an admin raise it to trusted.",
		"Put that back, and deploy again. Do not delete the folder in between: that clears its trust.",
	}, nil
}

// refusalsAt gives the loader's errors at a tier, each on a new line.
func refusalsAt(ctx context.Context, pkg *project.Package, trust kernel.Trust) (string, error) {
	lowered, err := pkg.AtTrust(ctx, trust)
	if err != nil {
		return "", err
	}
	var lines strings.Builder
	for _, finding := range diag.Merge(lowered.Findings) {
		if finding.Severity == diag.Error {
			start, _ := finding.Place.Range()
			fmt.Fprintf(&lines, "\n%s:%d: %s", bundler.RelativeName(pkg.Dir, finding.Place.Path()), start.Line, finding.Message)
		}
	}
	return lines.String(), nil
}
