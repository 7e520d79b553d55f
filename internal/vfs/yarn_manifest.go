package vfs

import (
	"encoding/json"
	"path/filepath"
	"strings"
)

// YarnManifests are the files in which Plug'n'Play lists what is installed, in the order in which esbuild tries them.
var YarnManifests = []string{".pnp.data.json", ".pnp.cjs", ".pnp.js"}

// A yarnPackage is an entry of the manifest: https://yarnpkg.com/advanced/pnp-spec
type yarnPackage struct {
	folder       string
	dependencies map[string]yarnID
}

type yarnID struct{ name, reference string }

type yarnManifest struct {
	packages map[yarnID]yarnPackage
	byFolder map[string]yarnPackage
}

// YarnDependencies returns, by name, the folders of what Plug'n'Play lets the code in dir import. Most lie within a zip archive.
func YarnDependencies(dir string) map[string]string {
	for root := range Upwards(dir) {
		for _, name := range YarnManifests {
			path := filepath.Join(root, name)
			if manifest := parseOnce(path, func(int64) *yarnManifest { return readYarnManifest(path) }); manifest != nil {
				return manifest.dependenciesOf(dir)
			}
		}
	}
	return nil
}

func (m *yarnManifest) dependenciesOf(dir string) map[string]string {
	folders := map[string]string{}
	for above := range Upwards(dir) {
		if owner, found := m.byFolder[above]; found {
			for name, id := range owner.dependencies {
				if dependency, isListed := m.packages[id]; isListed && dependency.folder != owner.folder {
					folders[name] = dependency.folder
				}
			}
			break
		}
	}
	return folders
}

// readYarnManifest finds no packages in a broken manifest, which is esbuild's to report. The script is never run.
func readYarnManifest(path string) *yarnManifest {
	text, _ := Disk.read(path, maxJudgedSize)
	if _, script, found := strings.Cut(text, "RAW_RUNTIME_STATE ="); found {
		_, literal, _ := strings.Cut(script, "'")
		text = strings.NewReplacer("\\\r\n", "", "\\\n", "", `\\`, `\`, `\'`, "'").Replace(literal)
	}
	var state struct{ PackageRegistryData [][2]json.RawMessage }
	_ = json.NewDecoder(strings.NewReader(text)).Decode(&state) // it stops where the JSON ends

	manifest := &yarnManifest{map[yarnID]yarnPackage{}, map[string]yarnPackage{}}
	for _, named := range state.PackageRegistryData {
		for _, version := range decoded[[][2]json.RawMessage](named[1]) {
			entry := decoded[struct {
				PackageLocation     string
				PackageDependencies [][2]json.RawMessage
			}](version[1])
			pkg := yarnPackage{WithoutVirtual(filepath.Join(filepath.Dir(path), entry.PackageLocation)), map[string]yarnID{}}
			for _, dependency := range entry.PackageDependencies {
				name := decoded[string](dependency[0])
				if alias := decoded[[]string](dependency[1]); len(alias) == 2 {
					pkg.dependencies[name] = yarnID{alias[0], alias[1]}
				} else if reference := decoded[string](dependency[1]); reference != "" { // a missing peer has none
					pkg.dependencies[name] = yarnID{name, reference}
				}
			}
			manifest.packages[yarnID{decoded[string](named[0]), decoded[string](version[0])}] = pkg
			// A workspace with peers is listed again under virtual paths, but its own code is built from the real one.
			if !strings.Contains(entry.PackageLocation, "/__virtual__/") {
				manifest.byFolder[pkg.folder] = pkg
			}
		}
	}
	return manifest
}

// decoded gives the zero value for JSON of another shape.
func decoded[T any](text json.RawMessage) (value T) {
	_ = json.Unmarshal(text, &value)
	return value
}
