package wasm

import (
	"context"
	"slices"
)

// The import that a metered module calls. It takes the value of the Probe, or 0, and returns the fuel until the next tick.
const (
	TickNamespace = "meter"
	TickName      = "tick"
)

// FuelPerTick is about a millisecond of work.
const FuelPerTick = 1 << 17

const bytesPerFuelShift = 6 // moving 64 bytes costs as much as one turn of a loop

// A Probe names an i32 local of a module's largest function, and one of that function's loops, both by index.
// A tick at the top of that loop is given the local.
type Probe struct{ Loop, Local int }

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
	refuel  *Func  // (probed i32) -> ()
	charge  *Func  // (length i32) -> length

	probed *Func // or nil
	probe  Probe
}

// appendLoopTop appends the code for the top of a function's loop with that index.
func (m *meter) appendLoopTop(out []byte, f *Func, loop int) []byte {
	out = append(out, m.loopTop...)
	if f == m.probed && loop == m.probe.Loop {
		return appendUint(append(out, opLocalGet), uint32(m.probe.Local))
	}
	return appendConst(out, 0)
}

// EncodeMetered is Encode for a module that calls the tick import about once a
// millisecond, whatever it is doing, so that its host can stop it by trapping.
// It runs many times faster than under wazero's WithCloseOnContextDone, which
// calls the host at every turn of every loop.
func (m *Module) EncodeMetered() []byte { return m.encodeMetered(nil, Probe{}) }

// EncodeProbed is EncodeMetered with a probe.
func (m *Module) EncodeProbed(probe Probe) []byte {
	e := encoder{Module: m, index: map[*Func]uint32{}}
	e.number()
	largest := &Func{}
	for _, f := range e.defined {
		if len(f.code) > len(largest.code) {
			largest = f
		}
	}
	return m.encodeMetered(largest, probe)
}

func (m *Module) encodeMetered(probed *Func, probe Probe) []byte {
	fuel := len(m.globals)
	metered := *m
	metered.globals = append(slices.Clip(m.globals), append(appendConst([]byte{byte(I32), 1}, FuelPerTick), opEnd))

	ifExhausted := func(c *Code) *Code {
		return c.raw(opI32Sub).withIndex(opGlobalSet, fuel).withIndex(opGlobalGet, fuel).Const(0).raw(opI32LtS, opIf, voidBlock)
	}
	number := []ValueType{I32}
	refuel := NewCode().Param(0).Call(&Func{Namespace: TickNamespace, Name: TickName, Type: Type{number, number}}).
		withIndex(opGlobalSet, fuel).Func(Type{Params: number})
	charge := ifExhausted(NewCode().withIndex(opGlobalGet, fuel).Param(0).Const(bytesPerFuelShift).raw(opI32ShrU)).
		Const(0).Call(refuel).End().Param(0).Func(Type{number, number})
	loopTop := ifExhausted(new(Code).withIndex(opGlobalGet, fuel).Const(1))
	return metered.encode(&meter{loopTop: loopTop.bytes, refuel: refuel, charge: charge, probed: probed, probe: probe})
}
