package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"

	"neuralis/internal/bundler"
	"neuralis/internal/cli"
	"neuralis/internal/safewrite"
)

const extensionFolder = "editors/vscode"

// packExtension makes the .vsix. It holds no binary, so that an editor runs the release that the project has pinned.
func packExtension(version, destination string) error {
	if err := runIn(extensionFolder, "npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return err
	}
	bundle, err := bundleForNode(extensionFolder + "/src/extension.ts")
	if err != nil {
		return err
	}
	licences, err := bundledLicences(bundle.Metafile)
	if err != nil {
		return err
	}
	manifest, err := extensionManifest(version)
	if err != nil {
		return err
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	return staging{
		manifest: manifest,
		written:  []safewrite.File{{Path: "extension.js", Data: bundle.OutputFiles[0].Contents}, {Path: licencesFile, Data: licences}},
		copied:   map[string]string{"README.md": extensionFolder + "/README.md"},
	}.pack("node", filepath.Join(root, extensionFolder, "node_modules/@vscode/vsce/vsce"), "package", "--no-dependencies",
		"--allow-missing-repository", "--out", filepath.Join(root, destination, cli.AuthorName+"-"+version+".vsix"))
}

func extensionManifest(version string) (map[string]any, error) {
	text, err := os.ReadFile(extensionFolder + "/package.json")
	if err != nil {
		return nil, err
	}
	var manifest map[string]any
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, err
	}
	manifest["version"] = version
	delete(manifest, "devDependencies")
	return manifest, nil
}

// packageFolder matches the folder of the npm package that a file belongs to, and that folder's path within the extension's.
var packageFolder = regexp.MustCompile(`^.*?node_modules/((?:.*/node_modules/)?(?:@[^/]+/)?[^/]+)`)

// bundledLicences gathers the licences of the npm packages that esbuild's metafile lists.
func bundledLicences(metafile string) ([]byte, error) {
	folders := map[string]string{}
	for file := range bundler.ParseMetafile(metafile).Inputs {
		if match := packageFolder.FindStringSubmatch(file); match != nil {
			folders[match[1]] = match[0]
		}
	}
	texts, err := licencesIn(folders)
	return texts.Format("The extension"), err
}
