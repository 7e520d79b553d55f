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
	URLPattern = Package{
		Name: "urlpattern-polyfill", Version: "10.1.0", Keep: []string{"package.json", "dist/urlpattern.js"},
		Digest: "639bb355ecc7c2a1dc8c367e4ba5106577e4743dc0a7c5db3049f433e6b6a330",
	}
)

// All lists the packages that a release holds.
var All = []Package{
	Engine,
	Streams,
	TimeZones,
	URLPattern,
	Diff, Events, Inspect, NobleHashes, NodeStreams, Pako, Path, StringDecoder, Unenv,
	Tailwind, Icons,
}
