package wasm

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"neuralis/internal/testenv"
)

var givesI32 = Type{Results: []ValueType{I32}}

func sample() *Module {
	imported := &Func{Namespace: "env", Name: "number", Type: givesI32}
	load := NewCode().Const(100).Load(I32, 4).Func(givesI32)
	return &Module{
		MinPages: 1,
		Data:     []Segment{{Offset: 104, Bytes: []byte{42}}},
		Links:    map[*Func]*Func{imported: load},
		Exports:  []Export{{"run", NewCode().Call(imported).Func(givesI32)}},
	}
}

func run(t *testing.T, binary []byte) int32 {
	t.Helper()
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	module, err := runtime.Instantiate(t.Context(), binary)
	if err != nil {
		t.Fatal(err)
	}
	results, err := module.ExportedFunction("run").Call(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return api.DecodeI32(results[0])
}

func TestLinkedImportIsGone(t *testing.T) {
	if got := run(t, sample().Encode()); got != 42 {
		t.Errorf("got %d", got)
	}
}

func TestConstants(t *testing.T) {
	for _, want := range []int32{0, 63, 64, -64, -65, 8191, 8192, math.MaxInt32, math.MinInt32} {
		module := Module{Exports: []Export{{"run", NewCode().Const(int(want)).Func(givesI32)}}}
		if got := run(t, module.Encode()); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestEngineRoundTripsAndShedsWhatIsNotExported(t *testing.T) {
	engine, err := Decode([]byte(testenv.Read(t, testenv.NodeModule(t, "quickjs-wasi/quickjs.wasm"))))
	if err != nil {
		t.Fatal(err)
	}
	whole := engine.Encode()
	again, err := Decode(whole)
	if err != nil || !bytes.Equal(again.Encode(), whole) {
		t.Errorf("a second encoding differs (%v)", err)
	}
	engine.Exports = nil
	if shed := len(whole) - len(engine.Encode()); shed < 20_000 {
		t.Errorf("only %d bytes were shed", shed)
	}
}

func TestUnknownOpcodeIsRefused(t *testing.T) {
	const refFunc = 0xd2 // holds a function's index
	module := Module{Exports: []Export{{"run", NewCode().raw(refFunc, 0, opDrop).Func(Type{})}}}
	if _, err := Decode(module.Encode()); err == nil || !strings.Contains(err.Error(), "0xd2") {
		t.Errorf("got %v", err)
	}
}

func TestCustomSection(t *testing.T) {
	plain := sample().Encode()
	stamped := WithCustomSection(WithCustomSection(WithCustomSection(plain, "a", []byte("old")), "ab", []byte("kept")), "a", []byte("new"))
	for name, want := range map[string]string{"a": "new", "ab": "kept", "b": ""} {
		if got, ok := CustomSection(stamped, name); string(got) != want || ok != (want != "") {
			t.Errorf("%s is %q, %v", name, got, ok)
		}
	}
	if bytes.Contains(stamped, []byte("old")) || run(t, stamped) != 42 {
		t.Errorf("the stamped module is %q", stamped)
	}
	cut := stamped[:len(stamped)-1]
	if _, ok := CustomSection(cut, "ab"); ok || IsModule(cut) {
		t.Error("a damaged module passes for a whole one")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(WithCustomSection(sample().EncodeMetered(), "a", []byte("b")))
	f.Fuzz(func(t *testing.T, binary []byte) {
		CustomSection(binary, "a")
		if module, err := Decode(binary); err == nil && !IsModule(module.EncodeMetered()) {
			t.Error("what was decoded does not encode")
		}
	})
}
