package plugin

import (
	"context"

	extism "github.com/extism/go-sdk"
)

// Function is a host function that a guest may import.
type Function = extism.HostFunction

// BytesFunction makes the function "name(request: PTR): PTR" of extism:host/user.
// The handler gets the context of the call, and should return when that is done.
// The guest owns both blocks, and frees them.
func BytesFunction(name string, handle func(ctx context.Context, request []byte) []byte) Function {
	pointer := []extism.ValueType{extism.ValueTypePTR}
	return extism.NewHostFunctionWithStack(name, func(ctx context.Context, guest *extism.CurrentPlugin, stack []uint64) {
		request, err := guest.ReadBytes(stack[0])
		if err == nil {
			stack[0], err = guest.WriteBytes(handle(ctx, request))
		}
		if err != nil {
			panic(err) // wazero's way for a host function to trap
		}
	}, pointer, pointer)
}
