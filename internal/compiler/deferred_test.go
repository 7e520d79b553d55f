package compiler_test

import (
	"bytes"
	"testing"

	"neuralis/internal/sandbox/plugin"
)

func TestAScriptThatDrawsAtLoadLoadsInEachInstance(t *testing.T) {
	const source = `var key = crypto.randomUUID(); module.exports.run = () => { Host.outputString(globalThis.key); };`
	module := compile(t, source, runInterface).Module
	if !bytes.Equal(module, compile(t, source, runInterface).Module) {
		t.Error("two builds differ")
	}
	keys := map[string]bool{}
	for range 2 {
		instance := instantiate(t, module, plugin.Options{})
		for range 2 {
			key, err := instance.Call(t.Context(), "run", nil)
			must(t, err)
			keys[string(key)] = true
		}
	}
	if len(keys) != 2 {
		t.Errorf("two instances have the keys %v", keys)
	}
}
