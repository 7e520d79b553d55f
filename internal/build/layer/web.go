package layer

import (
	"strings"

	"neuralis/internal/pinned"
)

// webGlobals are also what a lone script gets.
var webGlobals = []Feature{
	basic("encoding/base64.ts", "atob", "btoa"),
	basic("encoding/text-decoder.ts", "TextDecoder"),
	legacyEncodings,
	basic("encoding/text-encoder.ts", "TextEncoder"),
	basic("buffer/buffer.ts", "Buffer"),
	basic("console/console.ts", "console"),
	basic("crypto/crypto.ts", "crypto"),
	basic("dom-exception.ts", "DOMException"),
	basic("events/abort.ts", "AbortController", "AbortSignal"),
	basic("events/event.ts", "Event", "CustomEvent"),
	basic("events/event-target.ts", "EventTarget"),
	basic("fetch/fetch.ts", "fetch"),
	basic("fetch/headers.ts", "Headers"),
	basic("fetch/request.ts", "Request"),
	basic("fetch/response.ts", "Response"),
	basic("performance.ts", "performance"),
	basic("structured-clone.ts", "structuredClone"),
	basic("url/search-params.ts", "URLSearchParams"),
	basic("url/url.ts", "URL"),
}

// basic returns the row of a file in guest/web. The feature has the name of its first global.
func basic(file string, globals ...string) Feature {
	return Feature{Name: globals[0], File: "../web/" + file, Basic: true, Globals: globals}
}

var urlPattern = Feature{
	Name: "URLPattern", File: "url-pattern.ts", Globals: []string{"URLPattern"},
	Packages: []pinned.Package{pinned.URLPattern}, Types: "url-pattern.d.ts",
}

// webFeatures are the other globals of a package.
var webFeatures = []Feature{
	{Name: "calls", File: "call.ts", Always: true},
	{Name: "deferred loading", File: "deferred.ts", Always: true},
	{Name: "unreached globals", File: "unreached.ts", Basic: true, Uses: []string{"__core-js_shared__"}},
	basic("http.ts", "Http"),
	{Name: "queueMicrotask", File: "microtask.ts", Basic: true, Globals: []string{"queueMicrotask"}},
	{
		Name: "timers", File: "timers.ts", Uses: []string{"AbortSignal.timeout"},
		Globals: strings.Fields("setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate"),
	},
	{Name: "MessageChannel", File: "events/message-channel.ts", Globals: strings.Fields("MessageChannel MessagePort MessageEvent"), Needs: []string{"timers"}},
	{Name: "Blob", File: "fetch/blob.ts", Globals: strings.Fields("Blob File"), Uses: ofBody("blob")},
	{Name: "FormData", File: "fetch/form-data.ts", Globals: []string{"FormData"}, Uses: ofBody("formData")},
	{
		Name: "streams", File: "streams.ts", Uses: append(ofBody("tee"), "Blob.tee", ".pipeTo", ".pipeThrough"),
		Globals: strings.Fields(`ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest
			ReadableStreamDefaultController ReadableByteStreamController WritableStream WritableStreamDefaultWriter
			WritableStreamDefaultController TransformStream TransformStreamDefaultController
			ByteLengthQueuingStrategy CountQueuingStrategy TextDecoderStream TextEncoderStream`),
		Packages: []pinned.Package{pinned.Streams}, Types: "streams.d.ts",
	},
	urlPattern,
	{Name: "WebSocket", File: "web-socket.ts", Globals: []string{"WebSocket"}},
}

// ofBody gives the uses of a member of a request's or a response's body.
func ofBody(member string) []string {
	return []string{"fetch." + member, "Request." + member, "Response." + member}
}
