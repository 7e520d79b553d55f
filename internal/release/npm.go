package main

import (
	"fmt"
	"path/filepath"

	"neuralis/internal/cli"
	"neuralis/internal/safewrite"
)

const oldestNode = "20"

// A platform has Node's names for a system and a processor.
type platform struct{ os, cpu string }

// platforms has an entry for each target in .goreleaser.yaml.
var platforms = map[string]platform{
	"linux_amd64": {"linux", "x64"}, "linux_arm64": {"linux", "arm64"},
	"darwin_amd64": {"darwin", "x64"}, "darwin_arm64": {"darwin", "arm64"},
	"windows_amd64": {"win32", "x64"}, "windows_arm64": {"win32", "arm64"},
}

// packageName must agree with launcher/binary.ts.
func (p platform) packageName() string {
	return "@" + cli.AuthorName + "/" + p.os + "-" + p.cpu
}

// packLauncher makes the package that authors install. npm adds the one optional dependency that fits the machine.
func packLauncher(version, destination string) error {
	launcher, err := bundleForNode("internal/release/launcher/main.ts")
	if err != nil {
		return err
	}
	binaries := map[string]string{}
	for _, p := range platforms {
		binaries[p.packageName()] = version
	}
	const script = "bin/" + cli.AuthorName + ".js"
	return npmPack(destination, staging{
		manifest: map[string]any{
			"name": cli.AuthorName, "version": version, "license": "MIT",
			"description":          "Check, build, test and deploy Neuralis packages",
			"type":                 "commonjs",
			"bin":                  map[string]string{cli.AuthorName: script},
			"engines":              map[string]string{"node": ">=" + oldestNode},
			"optionalDependencies": binaries,
		},
		written: []safewrite.File{{Path: script, Data: launcher.OutputFiles[0].Contents, Executable: true}},
		copied:  map[string]string{"README.md": "internal/release/launcher/README.md"},
	})
}

// packPlatform makes the package of one binary. The binary is static, so one for Linux serves glibc and musl.
func packPlatform(version, target, binary, licences, destination string) error {
	p, ok := platforms[target]
	if !ok {
		return fmt.Errorf("%s has no npm package; add it to platforms in internal/release/npm.go", target)
	}
	program := "bin/" + cli.AuthorName
	if p.os == "win32" {
		program += ".exe"
	}
	return npmPack(destination, staging{
		manifest: map[string]any{
			"name": p.packageName(), "version": version, "license": "MIT",
			"description": fmt.Sprintf("The binary of %s for %s on %s", cli.AuthorName, p.os, p.cpu),
			"os":          []string{p.os}, "cpu": []string{p.cpu},
			"preferUnplugged": true, // Yarn cannot run a program from within its zip files
		},
		copied:  map[string]string{program: binary, licencesFile: licences},
		program: program,
	})
}

func npmPack(destination string, files staging) error {
	destination, err := filepath.Abs(destination)
	if err != nil {
		return err
	}
	return files.pack("npm", "pack", "--pack-destination", destination, "--dry-run=false", "--loglevel=error")
}
