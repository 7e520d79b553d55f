package layer

import (
	"slices"

	"neuralis/internal/pinned"
)

// A Feature is one thing that code expects, and that a compiler lacks or gets wrong.
type Feature struct {
	// Name is how other features ask for it.
	Name string
	// File is its TypeScript, as a path from guest/layer. It runs before the package's own code, after the features in Needs.
	File string
	// Always puts the feature in every package's module.
	Always bool
	// Basic is for a feature that takes the place of a compiler's own global, so code must never miss it. Code that can
	// find a global without naming it reaches all of these, and so do the names in the layer's own code.
	Basic bool
	// NotForLayer keeps the names in the layer's own code from reaching a basic feature, since that code does without it.
	NotForLayer bool
	// Globals are the exports of File that become globals. Code that names one reaches the feature.
	Globals []string
	// Uses are the other ways to reach it: a global that File amends ("fetch"), a member of
	// any object (".toLocaleString"), or a global and a member that both occur ("crypto.subtle").
	Uses []string
	// OnlyWith is text that the bundle must also hold, such as the name of an option, for code to reach the feature.
	OnlyWith string
	// Modules are the modules of Node, without "node:", that File is. `require` gives its default export, or else its exports.
	Modules []string
	// Lacks are members of Node's module that File does not have. Each throws by name when it is used.
	Lacks []string
	// Needs names the features that File relies on. A basic one need not be listed.
	Needs []string
	// Packages are the pinned packages that File imports.
	Packages []pinned.Package
	// Types is a file of templates/editor/layer with the feature's ambient declarations.
	// Without one, each of Globals is declared as what File exports.
	Types string
}

// Features is the whole table, in the order in which they run.
var Features = slices.Concat(
	engineFeatures,
	staticsFeatures(),
	webGlobals,
	webFeatures,
	nodeFeatures,
	cryptoFeatures,
	intlFeatures,
	[]Feature{secrets, expect},
)
