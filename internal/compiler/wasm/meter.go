package wasm

import (
	"context"
	"slices"
)

// The import that a metered module calls. It has no parameters and no result.
const (
	TickNamespace = "meter"
	TickName      = "tick"
)

const (
	fuelPerTick       = 1 << 17 // about a millisecond of work
	bytesPerFuelShift = 6       // moving 64 bytes costs as much as one turn of a loop
)

// Tick is the body of the tick import under wazero, where a panic is a trap:
// it stops the module once the context is done.
func Tick(ctx context.Context) {
	if err := ctx.Err(); err != nil {
		panic(err)
	}
}

// meter is the code that makes a module count its work.
type meter struct {
	loopTop []byte // burns one unit, and opens an "if" for when none is left
	refuel  *Func  // () -> ()
	charge  *Func  // (length i32) -> length
}

// EncodeMetered is Encode for a module that calls the tick import about once a
// millisecond, whatever it is doing, so that its host can stop it by trapping.
// It runs many times faster than under wazero's WithCloseOnContextDone, which
// calls the host at every turn of every loop.
func (m *Module) EncodeMetered() []byte {
	fuel := len(m.globals)
	metered := *m
	metered.globals = append(slices.Clip(m.globals), append(appendConst([]byte{byte(I32), 1}, fuelPerTick), opEnd))

	ifExhausted := func(c *Code) *Code {
		return c.raw(opI32Sub).withIndex(opGlobalSet, fuel).withIndex(opGlobalGet, fuel).Const(0).raw(opI32LtS, opIf, voidBlock)
	}
	refuel := NewCode().Const(fuelPerTick).withIndex(opGlobalSet, fuel).
		Call(&Func{Namespace: TickNamespace, Name: TickName}).Func(Type{})
	charge := ifExhausted(NewCode().withIndex(opGlobalGet, fuel).Param(0).Const(bytesPerFuelShift).raw(opI32ShrU)).
		Call(refuel).End().Param(0).Func(Type{Params: []ValueType{I32}, Results: []ValueType{I32}})
	loopTop := ifExhausted(new(Code).withIndex(opGlobalGet, fuel).Const(1))
	return metered.encode(&meter{loopTop: loopTop.bytes, refuel: refuel, charge: charge})
}
