package plugin

import "cmp"

// A Frame is a function in a guest's stack. Lines and columns count from 1.
type Frame struct {
	Function string
	File     string // "" for a function that is built into the engine
	// Line and Column are where the function has got to, and StartLine and StartColumn where it is defined.
	Line, Column, StartLine, StartColumn int
}

// maxSteps ends a walk through promises that wait for each other.
const maxSteps = 10_000

// Stack returns the running functions, innermost first, and then the async functions that await them.
// It is for a call that is in the host or has been stopped, and is empty for a module that is not of our engine.
func (i *Instance) Stack() (frames []Frame) {
	h, pc := i.heap(), i.pc
	var outermostAsync uint32
	for at := h.runningFrame(); at != 0 && len(frames) < maxSteps; at, pc = h.word(at+frameCaller), 0 {
		frames = append(frames, h.frame(at, pc))
		// One that has been resumed has its awaiters in place of callers: below it is only the queue of jobs.
		if owner := h.word(at + frameOwner); h.isAsyncFrame(at) && h.awaiter(owner) != 0 {
			outermostAsync = owner
			break
		}
	}
	return h.appendAwaiters(frames, h.awaiter(outermostAsync))
}

// Suspended returns a stack for each async function that awaits something other than an async function. It reads every object.
func (i *Instance) Suspended() (stacks [][]Frame) {
	h := i.heap()
	var suspended []uint32
	awaitsAnother := map[uint32]bool{}
	// The collector keeps all objects in one ring.
	first := h.value(h.runningFrame()+frameFunction, tagObject)
	for at, left := h.word(first+listNext), len(h)/valueSize; at != first && at != 0 && left > 0; at, left = h.word(at+listNext), left-1 {
		if h.word(at+asyncFrame+frameOwner) == at && byte(h.word(at+asyncIsActive)) == 1 && h.isAsyncFrame(at+asyncFrame) {
			awaitsAnother[h.awaiter(at)] = true
			if h.word(at+asyncFrame+frameSuspended) != 0 {
				suspended = append(suspended, at)
			}
		}
	}
	for _, call := range suspended {
		if !awaitsAnother[call] {
			stacks = append(stacks, h.appendAwaiters(nil, call))
		}
	}
	return stacks
}

// HasStack reports whether Stack can read the module's engine.
func (m *Module) HasStack() bool { return m.image != nil && m.image.isOurEngine }

func (i *Instance) heap() heap {
	if !i.hasStack {
		return nil
	}
	return heap(*i.memory)
}

func (h heap) runningFrame() uint32 { return h.word(h.word(runtimeAddress) + runtimeFrame) }

func (h heap) isAsyncFrame(at uint32) bool {
	return h.word(at+frameOwner)+asyncFrame == at && h.class(h.value(at+frameFunction, tagObject)) == classAsync
}

// frame reads a frame. The interpreter's pc, if it is within the function, is newer than the frame's own.
func (h heap) frame(at, pc uint32) Frame {
	function := h.value(at+frameFunction, tagObject)
	// A function's second property is its name.
	frame := Frame{Function: h.text(h.value(h.word(function+objectProperties)+valueSize, tagString))}
	switch h.class(function) {
	case classFunction, classGenerator, classAsync, classAsyncGenerator:
		code := h.word(function + objectData)
		frame.Function, frame.File = cmp.Or(frame.Function, h.atom(h.word(code+codeName))), h.atom(h.word(code+codeFile))
		frame.StartLine, frame.StartColumn = int(h.word(code+codeLine)), int(h.word(code+codeColumn))
		frame.Line, frame.Column = frame.StartLine, frame.StartColumn
		for _, address := range []uint32{pc, h.word(at+framePC) - 1} {
			if offset := address - h.word(code+codeStart); offset < h.word(code+codeLength) {
				frame.Line, frame.Column = h.position(code, offset)
				break
			}
		}
	}
	frame.Function = cmp.Or(frame.Function, "<anonymous>")
	return frame
}

func (h heap) appendAwaiters(frames []Frame, call uint32) []Frame {
	for ; call != 0 && len(frames) < maxSteps; call = h.awaiter(call) {
		frames = append(frames, h.frame(call+asyncFrame, 0))
	}
	return frames
}

// awaiter returns the call of an async function that awaits this one, through any "then" or Promise.all, or else 0.
func (h heap) awaiter(call uint32) uint32 {
	resolve := h.value(call+asyncResolve, tagObject)
	for range maxSteps {
		promise := h.data(h.value(h.data(resolve, classResolve), tagObject), classPromise)
		reaction := h.word(promise + promiseReactions + listNext)
		if promise == 0 || reaction == promise+promiseReactions {
			break
		}
		handler := h.value(reaction+reactionHandler, tagObject)
		if waiting := h.data(handler, classAsyncResume); waiting != 0 {
			return waiting
		}
		resolve = cmp.Or(h.resolverIn(handler), h.value(reaction+reactionResolve, tagObject))
	}
	return 0
}

// resolverIn returns the function that resolves a promise, if the handler is one or is the engine's closure over one.
func (h heap) resolverIn(handler uint32) uint32 {
	if h.class(handler) == classResolve {
		return handler
	}
	closure := h.data(handler, classClosure)
	for i := range uint32(byte(h.word(closure + closureCount))) {
		if held := h.value(closure+closureValues+i*valueSize, tagObject); h.class(held) == classResolve {
			return held
		}
	}
	return 0
}
