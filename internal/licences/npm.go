package licences

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/jsast"
	"neuralis/internal/pinned"
	"neuralis/internal/vfs"
)

const maxFileBytes = 4 << 20

// packageFolder matches the folder of the installed package that a file belongs to, and that package's name.
var packageFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:.*/)?node_modules/((?:@[^/]+/)?[^/]+)/`)
})

// OfBundle returns the texts of the installed npm packages that a bundle's files belong to. The files have esbuild's
// names, which start from root. For a package without a licence file, the text is what its package.json declares.
func OfBundle(root string, files []string) Texts {
	texts, seen := Texts{}, map[string]bool{}
	for _, file := range slices.Sorted(slices.Values(files)) {
		match := packageFolder().FindStringSubmatch(file)
		if match == nil || seen[match[0]] {
			continue
		}
		seen[match[0]] = true
		folder := filepath.FromSlash(match[0])
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(root, folder)
		}
		var manifest struct {
			Name, Version string
			License       any // an object in old packages
		}
		text, _ := vfs.Disk.ReadFile(filepath.Join(folder, "package.json"), maxFileBytes)
		_ = json.Unmarshal([]byte(strings.TrimPrefix(text, diag.BOM)), &manifest) // a package needs none
		work := strings.TrimSuffix(cmp.Or(manifest.Name, match[1])+"@"+manifest.Version, "@")
		found := InFolder(work, folder)
		if len(found) == 0 {
			found[work+": package.json"] = declared(manifest.License)
		}
		maps.Copy(texts, found)
	}
	return texts
}

func declared(licence any) string {
	if object, ok := licence.(map[string]any); ok {
		licence = object["type"]
	}
	if name, ok := licence.(string); ok && name != "" {
		return "The package has no licence file. It declares the licence " + name + "."
	}
	return "The package has no licence file, and declares no licence."
}

// InFolder returns the licences and notices at the top of a work's folder. It follows no link, which could lead to a private file.
func InFolder(work, folder string) Texts {
	texts := Texts{}
	entries, _ := vfs.Disk.ReadDir(folder) // what cannot be read has no licence file
	for _, entry := range entries {
		if name := entry.Name(); entry.Type().IsRegular() && pinned.IsLicence(name) && !isCode(name) {
			if text, err := vfs.Disk.ReadFile(filepath.Join(folder, name), maxFileBytes); err == nil {
				texts[work+": "+name] = text
			}
		}
	}
	return texts
}

// isCode tells a file such as attributes.js or licenses.json from a notice.
func isCode(name string) bool {
	return jsast.IsScript(name) || slices.Contains([]string{".json", ".map", ".go"}, path.Ext(name))
}
