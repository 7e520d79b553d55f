package plugin

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"

	"neuralis/internal/compiler/wasm"
)

// Where the pinned QuickJS keeps what a stack trace needs. Reading its memory runs no code in the guest, so no
// "try" sees it, it works after a trap, and a module needs no support for it.
// For a new engine, wasm-decompile shows the numbers in the functions named here.
const (
	engineVersion  = "0.18.0"
	versionAddress = 1073611 // qjs_get_quickjs_version
	runtimeAddress = 1165432 // qjs_get_runtime_ptr

	runtimeAtoms, runtimeFrame = 568, 660 // JS_AtomToString, JS_GetScriptOrModuleName

	frameCaller, frameFunction, framePC, frameSuspended, frameOwner = 0, 8, 28, 40, 44 // JSStackFrame
	listNext                                                        = 4                // list_head
	objectClass, objectProperties, objectData                       = 10, 16, 24       // JSObject
	codeStart, codeLength, codeName, codeFile                       = 12, 16, 20, 56   // JSFunctionBytecode
	codeLine, codeColumn, codeTableLength, codeTable                = 60, 64, 72, 76
	asyncResolve, asyncIsActive, asyncFrame                         = 8, 24, 48 // JSAsyncFunctionData
	promiseReactions, reactionResolve, reactionHandler              = 4, 8, 24  // JSPromiseData, JSPromiseReactionData
	closureCount, closureValues                                     = 5, 8      // JSCFunctionDataRecord
	stringKind, stringText                                          = 4, 24     // JSString

	valueSize            = 8
	tagObject, tagString = -1, -7

	classFunction, classClosure, classGenerator, classPromise, classResolve = 13, 15, 17, 52, 53
	classAsync, classAsyncResume, classAsyncGenerator                       = 55, 56, 59
)

// programCounter is in JS_CallInternal. A frame gets its position only when it makes a call, and a loop may make none.
var programCounter = wasm.Probe{Loop: 5, Local: 8}

// isOurEngine tells a snapshot of the pinned engine from one of extism-js.
func isOurEngine(data []wasm.Segment) bool {
	for _, segment := range data {
		if at := versionAddress - int(segment.Offset); at >= 0 && at < len(segment.Bytes) {
			return bytes.HasPrefix(segment.Bytes[at:], []byte(engineVersion))
		}
	}
	return false
}

// A heap is the engine's memory. A read outside it, or near the null pointer, gives zeros.
type heap []byte

func (h heap) bytes(at, length uint32) []byte {
	if at < 1024 || uint64(at)+uint64(length) > uint64(len(h)) {
		return nil
	}
	return h[at : at+length]
}

func (h heap) word(at uint32) uint32 {
	if word := h.bytes(at, 4); word != nil {
		return binary.LittleEndian.Uint32(word)
	}
	return 0
}

// value returns the pointer in the JSValue at an address, or 0 if that has another tag.
func (h heap) value(at uint32, tag int32) uint32 {
	if int32(h.word(at+4)) != tag {
		return 0
	}
	return h.word(at)
}

func (h heap) class(object uint32) uint16 { return uint16(h.word(object + objectClass)) }

// data returns what an object of that class holds, and 0 for any other object.
func (h heap) data(object uint32, class uint16) uint32 {
	if h.class(object) != class {
		return 0
	}
	return h.word(object + objectData)
}

// text returns the start of a string, or "" for one that is a slice of another.
func (h heap) text(at uint32) string {
	const longest = 200
	length, isWide := min(h.word(at)&^(1<<31), longest), h.word(at)>>31 == 1
	if h.word(at+stringKind)>>28&3 != 0 {
		return ""
	}
	units := make([]uint16, length)
	for i := range length {
		if isWide {
			units[i] = uint16(h.word(at + stringText + 2*i))
		} else {
			units[i] = uint16(byte(h.word(at + stringText + i)))
		}
	}
	return string(utf16.Decode(units))
}

func (h heap) atom(index uint32) string {
	if index == 0 {
		return ""
	}
	return h.text(h.word(h.word(h.word(runtimeAddress)+runtimeAtoms) + 4*index))
}

// position finds an offset of a function's bytecode in the source. Each entry of the table is three steps:
// in the bytecode, in lines and in columns. Where the first two are small, they share a byte.
func (h heap) position(code, offset uint32) (line, column int) {
	line, column = int(h.word(code+codeLine)), int(h.word(code+codeColumn))
	table := bytes.NewReader(h.bytes(h.word(code+codeTable), h.word(code+codeTableLength)))
	for at := uint64(0); table.Len() > 0; {
		packed, _ := table.ReadByte()
		step, lines := uint64(packed-1)/5, int64(packed-1)%5-1
		if packed == 0 {
			step, _ = binary.ReadUvarint(table)
			lines, _ = binary.ReadVarint(table)
		}
		columns, _ := binary.ReadVarint(table)
		if at += step; at > uint64(offset) {
			break
		}
		line, column = line+int(lines), column+int(columns)
	}
	return line, column
}
