package bundler

// parserStack is the number of bytes of stack that esbuild's parser needs for most files.
const parserStack = 100 << 10

// growStack makes the calling goroutine's stack that large in one step. esbuild loads and parses each file in a goroutine
// of its own, whose stack would otherwise be doubled and copied five times, deep in the parser.
// It is the size of the frame that does it, so with touch false no page is written.
//
//go:noinline
func growStack(touch bool) {
	if touch {
		var frame [parserStack]byte
		keep(frame[:])
	}
}

//go:noinline
func keep([]byte) {}
