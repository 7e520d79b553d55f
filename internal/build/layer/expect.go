package layer

import "neuralis/internal/pinned"

// expectModule is what guest/pdk/test.ts reads. No import can have this name.
const expectModule = "#expect"

var expect = Feature{
	Name: expectModule, File: "expect/expect.ts", Modules: []string{expectModule},
	Packages: []pinned.Package{pinned.Chai, pinned.Inspect, pinned.TinyRainbow, pinned.VitestExpect, pinned.VitestFormat, pinned.VitestSpy, pinned.VitestUtils},
}
