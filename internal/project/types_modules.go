package project

import (
	"fmt"
	"strings"

	"neuralis/guest"
	"neuralis/internal/build/layer"
	"neuralis/internal/safewrite"
	"neuralis/templates"
)

// relayPackage passes the layer's sources on to node.d.ts, since an ambient module may not import by a relative path.
const relayPackage = "neuralis-layer"

// moduleDeclarations declares each of Node's modules as what its source exports. It returns those sources too.
func moduleDeclarations() (files []safewrite.File, sources []string) {
	var ambient strings.Builder
	for _, feature := range layer.Features {
		if len(feature.Modules) == 0 || !layer.IsNodeModule(feature.Modules[0]) {
			continue
		}
		source := "layer/" + feature.File
		sources = append(sources, source)
		defaultExport := "* as default"
		if strings.Contains(templates.Read(guest.FS, source), "\nexport default ") {
			defaultExport = "{ default }"
		}
		relay := relayPackage + "/" + strings.ReplaceAll(feature.Modules[0], "/", "-")
		files = append(files, textFile("node_modules/"+relay+".d.ts",
			fmt.Sprintf("export * from %q;\nexport %s from %[1]q;\n", "../../guest/"+strings.TrimSuffix(source, ".ts")+".js", defaultExport)))
		for _, name := range feature.Modules {
			for _, specifier := range []string{"node:" + name, name} {
				fmt.Fprintf(&ambient, "declare module %q { export * from %q; export { default } from %[2]q; }\n", specifier, relay)
			}
		}
	}
	return append(files, textFile("node.d.ts", ambient.String())), sources
}
