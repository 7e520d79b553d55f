package pinned

// The pinned packages. Each is in the repository's package.json too, at the same version.
var (
	Engine = Package{
		Name: "quickjs-wasi", Version: "3.7.1", Keep: []string{"quickjs.wasm"},
		Digest: "8105ce6708d1f0ed54270c860b9b65f8aa934d194ea06ca7dfaf8b738fb293fe",
	}
	Streams = Package{
		Name: "web-streams-polyfill", Version: "4.5.1", Keep: []string{"package.json", "dist/ponyfill.mjs"},
		Digest: "5f1363f8e0caf3b49addd2940f651b5510313c6114ea27a96ec68cd3f62e508b",
	}
	TimeZones = Package{
		Name: "moment-timezone", Version: "0.6.6", Keep: []string{"data/packed/latest.json"},
		Digest: "e1871e28b8e6c86c7a60fa8c55537097eb765345716b3dff3cbff858c4f08ec5",
	}
	Plurals = Package{
		Name: "cldr-core", Version: "48.0.0", Keep: []string{"supplemental/ordinals.json", "supplemental/pluralRanges.json", "supplemental/plurals.json"},
		Digest: "eadf763d04e3e3644e6e1f612ee7d8801c602e25eb131e9f5c776998281ef40a",
	}
	Encodings = Package{
		Name: "@exodus/bytes", Version: "1.16.0", Keep: []string{
			"package.json", "assert.js", "base64.js", "encoding-lite.js", "multi-byte.js", "single-byte.js", "utf8.js", "utf16.browser.js", "fallback/",
		},
		Digest: "5a312818b746262f04442564bc3454b60d6bffd05863540864ada2b5530d1e90",
	}
	URLPattern = Package{
		Name: "urlpattern-polyfill", Version: "10.1.0", Keep: []string{"package.json", "dist/urlpattern.js"},
		Digest: "639bb355ecc7c2a1dc8c367e4ba5106577e4743dc0a7c5db3049f433e6b6a330",
	}
)

// All lists the packages that a release holds.
var All = []Package{
	Engine,
	Streams,
	TimeZones, Plurals, Encodings,
	URLPattern,
	Diff, Events, Inspect, NobleCiphers, NobleCurves, NobleHashes, NodeStreams, Pako, Path, StringDecoder, Unenv,
	Chai, TinyRainbow, VitestExpect, VitestFormat, VitestSpy, VitestUtils,
	Tailwind, Icons, BrandIcons,
}

// The libraries behind Node's modules. Their own dependencies are not pinned: the layer's modules stand in for those.
var (
	Diff = Package{
		Name: "diff", Version: "9.0.0", Keep: []string{"package.json", "libesm/diff/array.js", "libesm/diff/base.js"},
		Digest: "4836ab57f8aba9a3eff47a9ca67a99730fff2f9ee4ad0be875e792465667f32f",
	}
	Events = Package{
		Name: "events", Version: "3.3.0", Keep: []string{"events.js"},
		Digest: "9ae43fccb6ffe7a73c9574289d007e6ee67c464dfdb1d8ff4bb9f82fb2abb734",
	}
	Inspect = Package{
		Name: "node-inspect-extracted", Version: "3.3.3", Keep: []string{"dist/inspect.js"},
		Digest: "931e770fa649dfc9780fc3f76bcc56ec60c3f487f44990097b24680b59d066a2",
	}
	NobleCiphers = Package{
		Name: "@noble/ciphers", Version: "2.5.0", Keep: []string{"package.json", "aes.js", "chacha.js", "utils.js", "_arx.js", "_poly1305.js", "_polyval.js"},
		Digest: "384862f08ce41498789d4204c9d09ea246610fe00e3024a68b264e88a233dccc",
	}
	NobleCurves = Package{
		Name: "@noble/curves", Version: "2.5.2", Keep: []string{
			"package.json", "ed25519.js", "nist.js", "utils.js",
			"abstract/curve.js", "abstract/der.js", "abstract/edwards.js", "abstract/fft.js", "abstract/frost.js",
			"abstract/hash-to-curve.js", "abstract/modular.js", "abstract/montgomery.js", "abstract/oprf.js", "abstract/weierstrass.js",
		},
		Digest: "c2f0d599da23e2739d02ecc852e1f0cbce1c79f71c4f2295bff33a7afa4a381e",
	}
	NobleHashes = Package{
		Name: "@noble/hashes", Version: "2.5.1", Keep: []string{"package.json", "hmac.js", "legacy.js", "sha2.js", "utils.js", "_md.js", "_u64.js"},
		Digest: "4a4e1737fe8e234495bd591db33ff0fa2804e7f4b53d8d4926ef995bf3d338f6",
	}
	NodeStreams = Package{
		Name: "readable-stream", Version: "4.8.0", Keep: []string{"lib/"},
		Digest: "db33ed6239da15fc44c3029945bcb1c10ea20afe0d42820b7c6413e2d4aa0930",
	}
	Pako = Package{
		Name: "pako", Version: "3.0.3", Keep: []string{"package.json", "dist/pako.mjs"},
		Digest: "86cd44533787f593abe50b92916e2cbb01970ccfb4535d7a604950fa9bf9d30a",
	}
	Path = Package{
		Name: "path-browserify", Version: "1.0.1", Keep: []string{"index.js"},
		Digest: "5b4647003b4b5c3ea1b08f8a85704b84b6634916d2aa355b6b604b3b9adcc65a",
	}
	StringDecoder = Package{
		Name: "string_decoder", Version: "1.4.0", Keep: []string{"lib/"},
		Digest: "ca0a2e81715fef19379653346e5e1a6af729b038ae625750e8ec1b35ae0e38b0",
	}
	Unenv = Package{
		Name: "unenv", Version: "2.0.0-rc.24", Keep: []string{
			"dist/runtime/_internal/utils.mjs", "dist/runtime/node/punycode.mjs", "dist/runtime/node/querystring.mjs", "dist/runtime/node/url.mjs",
			"dist/runtime/node/internal/punycode/", "dist/runtime/node/internal/querystring/", "dist/runtime/node/internal/url/",
		},
		Digest: "a18448f1b6ae7bb3201003d091d1efabd59999e8dfcd75236ebc5e35ca8d1361",
	}
)

// The `expect` of neuralis:test, and what it imports.
var (
	Chai = Package{
		Name: "chai", Version: "6.3.0", Keep: []string{"package.json", "index.js"},
		Digest: "4bfcfb3931c7b60184422113643a0ea631f50a2084a28d01100bac8188cd17d9",
	}
	TinyRainbow = Package{
		Name: "tinyrainbow", Version: "3.2.1", Keep: []string{"package.json", "dist/index.js"},
		Digest: "449575da0b541b1601c668b1b0fe36c7687c0a0b826269b12ed1372ef1cda492",
	}
	VitestExpect = Package{
		Name: "@vitest/expect", Version: "5.1.2", Keep: []string{"package.json", "dist/index.js"},
		Digest: "b65b2ef72466b8d2be94671b00f2409d7419f5dd3161d84e3edfc2619014f395",
	}
	VitestFormat = Package{
		Name: "@vitest/pretty-format", Version: "5.1.2", Keep: []string{"package.json", "dist/index.js"},
		Digest: "216a7d92a312130630fe524bcb4196b6ede352420f89ad77d711db85914e32c8",
	}
	VitestSpy = Package{
		Name: "@vitest/spy", Version: "5.1.2", Keep: []string{"package.json", "dist/index.js"},
		Digest: "71ad1dab74e9d508c79ce9871986c6ceb8d64ce88d83fff72e111a86edfe1d2c",
	}
	VitestUtils = Package{
		Name: "@vitest/utils", Version: "5.1.2", Keep: []string{
			"package.json", "dist/constants.js", "dist/diff.js", "dist/display.js", "dist/error.js", "dist/helpers.js", "dist/serialize.js",
		},
		Digest: "d0bfaa420f2a83c0cb26571674ba3bc06ec0125dd5e2a5e5e9aa73d00683cf66",
	}
)

// What the widget preview runs in the browser. Tailwind's version is the host's.
var (
	Tailwind = Package{
		Name: "tailwindcss", Version: "4.3.5", Keep: []string{
			"index.css", "dist/lib.mjs", "dist/chunk-3IIMCCN4.mjs", "dist/chunk-DCG7AFIE.mjs", "dist/chunk-JYLR5UAN.mjs",
		},
		Digest: "65b70825d581f488e3fab950824eb6c0ba5bad4b69e676aab45e1666497a3522",
	}
	Icons = Package{
		Name: "lucide-static", Version: "1.94.0", Keep: []string{"icon-nodes.json"},
		Digest: "21c96ba156ea1652bbcf4d354681cc7761f59e544cd91dfda688eae7648b8e62",
	}
	// BrandIcons has the logos that lucide inherited from it, and dropped in version 1.
	BrandIcons = Package{
		Name: "feather-icons", Version: "4.29.2", Keep: []string{"dist/icons.json"},
		Digest: "23cc7461385557bb743e9e15c1d5d5410da771755a23981a13d27077b21f5eff",
	}
)
