package bundle

import (
	"context"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/layer"
)

// layerName stands for the file of any line of the runtime layer.
const layerName = ownNamespace + ":layer"

// Script is Source with the runtime layer that it needs: what a compiler takes. It may fetch pinned packages.
func (p *Program) Script(ctx context.Context) ([]byte, error) {
	return layer.Add(ctx, p.Source)
}

// Identity changes whenever Script would, and needs no pinned package.
func (p *Program) Identity() string {
	return abi.Hash([]byte(abi.Hash(p.Source) + layer.Fingerprint()))
}
