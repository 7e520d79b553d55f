package layer

import (
	"strings"

	"neuralis/internal/pinned"
)

var nodeFeatures = []Feature{
	{
		Name: "subtle", File: "crypto/subtle.ts", Globals: []string{"CryptoKey"},
		Uses: strings.Fields(`subtle.importKey subtle.exportKey subtle.generateKey subtle.sign subtle.verify subtle.deriveBits
			subtle.deriveKey subtle.encrypt subtle.decrypt subtle.wrapKey subtle.unwrapKey`),
	},
	{Name: lackingFeature, File: "node/lacking.ts", Modules: []string{lackingFeature}},

	nodeModule("assert", Feature{Packages: []pinned.Package{pinned.Diff, pinned.Inspect}, Lacks: []string{"CallTracker", "partialDeepStrictEqual"}}),
	nodeModule("assert/strict", Feature{Needs: []string{"node:assert"}}),
	nodeModule("buffer", Feature{Needs: []string{"Blob"}, Lacks: []string{"transcode", "resolveObjectURL"}}),
	nodeModule("crypto", Feature{
		Needs: []string{"subtle"}, Packages: []pinned.Package{pinned.NobleHashes},
		Lacks: strings.Fields(`createDiffieHellman createECDH diffieHellman generateKey generateKeySync privateDecrypt
			privateEncrypt publicDecrypt publicEncrypt scrypt scryptSync X509Certificate`),
	}),
	nodeModule("events", Feature{Packages: []pinned.Package{pinned.Events}, Lacks: []string{"EventEmitterAsyncResource"}}),
	nodeModule("path", Feature{Modules: []string{"path/posix"}, Packages: []pinned.Package{pinned.Path}, Lacks: []string{"matchesGlob", "win32"}}),
	nodeModule("perf_hooks", Feature{Lacks: []string{"PerformanceObserver", "createHistogram", "monitorEventLoopDelay"}}),
	nodeModule("process", Feature{
		Globals: []string{"process"}, Lacks: []string{"chdir", "exit", "kill", "memoryUsage"},
	}),
	nodeModule("querystring", Feature{Needs: []string{"node:buffer"}, Packages: []pinned.Package{pinned.Unenv}}),
	nodeModule("stream", Feature{
		Needs:    []string{"node:buffer", "node:events", "node:process", "node:string_decoder"},
		Packages: []pinned.Package{pinned.NodeStreams},
	}),
	nodeModule("stream/consumers", Feature{Lacks: []string{"blob"}}),
	nodeModule("stream/promises", Feature{Needs: []string{"node:stream"}}),
	nodeModule("stream/web", Feature{Needs: []string{"streams"}}),
	nodeModule("string_decoder", Feature{Needs: []string{"node:buffer"}, Packages: []pinned.Package{pinned.StringDecoder}}),
	nodeModule("timers", Feature{Needs: []string{"node:timers/promises"}}),
	nodeModule("timers/promises", Feature{Needs: []string{"timers"}}),
	nodeModule("url", Feature{Needs: []string{"node:path", "node:querystring"}}),
	nodeModule("util", Feature{
		Packages: []pinned.Package{pinned.Inspect},
		Lacks:    []string{"MIMEType", "getSystemErrorName", "parseArgs", "parseEnv", "styleText"},
	}),
	nodeModule("util/types", Feature{Lacks: []string{"isProxy"}}),
	nodeModule("zlib", Feature{
		Needs: []string{"node:stream"}, Packages: []pinned.Package{pinned.Pako},
		Lacks: strings.Fields(`brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync createBrotliCompress
			createBrotliDecompress crc32 Deflate DeflateRaw Gunzip Gzip Inflate InflateRaw Unzip`),
	}),
}

// nodeModule completes the row of a module: "timers/promises" is the feature node:timers/promises, in node/timers-promises.ts.
func nodeModule(name string, feature Feature) Feature {
	feature.Name = nodePrefix + name
	feature.File = "node/" + strings.ReplaceAll(name, "/", "-") + ".ts"
	feature.Modules = append([]string{name}, feature.Modules...)
	return feature
}

// standIns maps what the pinned libraries import from npm to the layer's module that has it.
// "" is for an import that runs only where a global is missing.
var standIns = map[string]string{"process/": "process", "string_decoder/": "string_decoder", "safe-buffer": "buffer", "abort-controller": ""}
