package layer

import "neuralis/internal/pinned"

var webFeatures = []Feature{
	{Name: "URLPattern", File: "url-pattern.ts", Globals: []string{"URLPattern"}, Packages: []pinned.Package{pinned.URLPattern}, Types: "url-pattern.d.ts"},
}
