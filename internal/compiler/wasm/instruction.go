package wasm

import "fmt"

// The opcodes that this package writes or treats specially.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opFirstStore   = 0x36
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI32Eq        = 0x46
	opI32LtS       = 0x48
	opI32Sub       = 0x6b
	opI32ShrU      = 0x76
	opLastNumeric  = 0xc4
	opPrefixed     = 0xfc

	lastTruncSat = 7 // these three follow opPrefixed
	memoryCopy   = 10
	memoryFill   = 11

	voidBlock = 0x40
)

// site is a place in a function's code that Encode may rewrite.
type site struct {
	callee     *Func // for a callSite
	start, end uint32
	kind       siteKind
}

type siteKind byte

const (
	callSite siteKind = iota // the index in a call instruction
	loopSite                 // the empty span at the top of a loop's body
	bulkSite                 // the empty span before a memory.copy or memory.fill
)

// findSites walks a function's code and appends its sites. It refuses any
// opcode that it does not know, since that could hide a function's index.
func findSites(r *reader, funcs []*Func, sites []site) []site {
	for groups := r.uint(); groups > 0 && r.more(); groups-- {
		r.skipNumber() // the number of locals
		r.byte()       // their type
	}
	for r.more() {
		start := uint32(r.at)
		switch op := r.byte(); op {
		case opUnreachable, opNop, opElse, opEnd, opReturn, opDrop, opSelect:
		case opLocalGet, opLocalGet + 1, opLocalGet + 2, opGlobalGet, opGlobalSet,
			opI32Const, opI64Const, opBlock, opIf, opBr, opBrIf, opMemorySize, opMemoryGrow:
			r.skipNumber()
		case opCall:
			callee := indexed(r, funcs)
			sites = append(sites, site{callee, start + 1, uint32(r.at), callSite})
		case opLoop:
			r.skipNumber()
			sites = append(sites, site{nil, uint32(r.at), uint32(r.at), loopSite})
		case opCallIndirect:
			r.skipNumber()
			r.skipNumber()
		case opBrTable:
			for labels := r.uint(); labels > 0 && r.more(); labels-- {
				r.skipNumber()
			}
			r.skipNumber()
		case opF32Const:
			r.bytes(4)
		case opF64Const:
			r.bytes(8)
		case opPrefixed:
			if skipPrefixed(r) {
				sites = append(sites, site{nil, start, start, bulkSite})
			}
		default:
			if op >= opFirstLoad && op <= opLastStore {
				r.skipNumber() // alignment
				r.skipNumber() // offset
			} else if op < opFirstNumeric || op > opLastNumeric {
				r.fail(fmt.Errorf("unsupported opcode 0x%02x", op))
			}
		}
	}
	return sites
}

// skipPrefixed reports whether the instruction works on a range of memory.
func skipPrefixed(r *reader) bool {
	switch op := r.uint(); {
	case op == memoryCopy:
		r.bytes(2)
	case op == memoryFill:
		r.bytes(1)
	case op <= lastTruncSat:
		return false
	default:
		r.fail(fmt.Errorf("unsupported opcode 0xfc %d", op))
	}
	return true
}
