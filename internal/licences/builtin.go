package licences

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"

	"neuralis/internal/pinned"
)

// texts/README.md says where each is from.
var (
	//go:embed texts/neuralis.txt
	neuralis string
	//go:embed texts/quickjs-ng.txt
	quickJS string
	//go:embed texts/quickjs-wasi.txt
	quickJSWASI string
	//go:embed texts/wasi-libc.txt
	wasiLibc string
	//go:embed texts/unicode.txt
	unicodeData string
	//go:embed texts/tzdata.txt
	zoneData string
)

const (
	unicodeTitle = "Unicode data and CLDR: LICENSE"
	zonesTitle   = "The IANA time zone database: copyright"
)

// OfEngine returns the texts for the JavaScript engine. extism-js has another build of the same one, so not the packager's.
func OfEngine(isPinned bool) Texts {
	texts := Texts{"QuickJS-NG: LICENSE": quickJS, "wasi-libc: copyright": wasiLibc, unicodeTitle: unicodeData}
	if isPinned {
		texts[pinned.Engine.String()+": LICENSE"] = quickJSWASI
	}
	return texts
}

// OfLayer returns the texts for what neuralis has added to a script: its own code, pinned packages and the tables of Intl.
func OfLayer(ctx context.Context, script []byte) (Texts, error) {
	var packages []pinned.Package
	// The layer names each package in a comment. Most scripts have none, and may be long.
	const credit = "// Includes code of the npm package "
	if start := bytes.Index(script, []byte(credit)); start >= 0 {
		for _, pkg := range pinned.All {
			if bytes.Contains(script[start:], []byte(credit+pkg.String()+",")) {
				packages = append(packages, pkg)
			}
		}
	}
	texts, err := OfPinned(ctx, packages...)
	if err != nil {
		return nil, err
	}
	texts["The neuralis runtime: LICENSE"] = neuralis
	if bytes.Contains(script, []byte("globalThis.Intl=")) {
		texts[unicodeTitle] = unicodeData
	}
	return texts, nil
}

// OfPinned returns the texts of pinned packages, which it may fetch. One without a licence file is an error.
func OfPinned(ctx context.Context, packages ...pinned.Package) (Texts, error) {
	texts := Texts{}
	for _, pkg := range packages {
		files, err := pkg.Load(ctx)
		if err != nil {
			return nil, err
		}
		before := len(texts)
		for name, text := range files {
			if pinned.IsLicence(name) {
				texts[pkg.String()+": "+name] = string(text)
			}
		}
		if len(texts) == before {
			return nil, fmt.Errorf("the copy of %s has no licence file", pkg)
		}
		if pkg.Name == pinned.TimeZones.Name {
			texts[zonesTitle] = zoneData
		}
	}
	return texts, nil
}
