package compiler

import (
	"context"
	"slices"

	"neuralis/internal/cache"
)

// deferFrom returns a loader that has run the scripts before the one at first, and that leaves the others, and all promise jobs,
// to an instance's first call. Its snapshot then holds nothing of the build's clock or randomness.
func (c *compilation) deferFrom(ctx context.Context, first int) (*loader, error) {
	l, _, err := c.runUpTo(ctx, first) // these scripts have run once without a throw
	if err != nil {
		return nil, err
	}
	arguments := slices.Clone(l.Returned)
	for i := first; i < len(c.scripts); i++ {
		parse := c.bytecode[i]
		if i < len(c.scripts)-1 { // a build that resumed after this stage has not parsed it
			parse = func() ([]byte, error) { return cache.Derive(ctx, "bytecode", string(c.scripts[i]), c.bytecode[i]) }
		}
		code, err := parse()
		if err != nil {
			l.close()
			return nil, err
		}
		arguments = append(arguments, l.newBytes(code))
	}
	method := "deferScript"
	if len(c.Stages) > 0 {
		method = "deferStages"
	}
	l.apply(l.get(l.Handover, method), arguments)
	for _, argument := range arguments {
		l.call("qjs_free_value", argument)
	}
	l.call("qjs_set_interrupt_handler", 0)
	return l, nil
}
