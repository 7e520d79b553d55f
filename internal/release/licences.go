package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/compiler/engine"
)

const engineFolder = "internal/compiler/engine/fetched"

// introduction credits the engine's authors, since its npm package has only the packager's notice.
const introduction = `The neuralis binary contains the works below, each under its own licence.

quickjs-wasi is a build of QuickJS-NG, which is also part of each module that neuralis makes.
QuickJS-NG is under the MIT licence, whose terms are given with quickjs-wasi below:
copyright (c) 2017-2026 Fabrice Bellard, 2017-2024 Charlie Gordon, 2023-2026 Ben Noordhuis
and 2023-2026 Saúl Ibarra Corretgé. Its Unicode tables derive from data that is
copyright (c) 1991-2026 Unicode, Inc., under the Unicode License v3.
It is linked with wasi-libc. The licence files of these three are not included here.
`

func thirdPartyLicences() ([]byte, error) {
	folders, err := linkedModules()
	if err != nil {
		return nil, err
	}
	goRoot, err := goOutput(nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	folders["The Go standard library"] = strings.TrimSpace(goRoot)
	folders[engine.Package] = engineFolder
	return gatherLicences(folders)
}

// linkedModules gives the folder of each module that is in the binary on some system.
func linkedModules() (map[string]string, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	folders := map[string]string{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		listed, err := goOutput([]string{"GOOS=" + system, "CGO_ENABLED=0"}, "list", "-deps", "-f", format, "neuralis/cmd/neuralis")
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(listed) {
			if module, dir, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
				folders[module] = dir
			}
		}
	}
	return folders, nil
}

func goOutput(env []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := command.Output()
	return string(out), err
}

// gatherLicences joins the licences and notices in each work's folder. A work that has none stops the release.
func gatherLicences(folders map[string]string) ([]byte, error) {
	out := bytes.NewBufferString(introduction)
	for _, work := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(folders[work])
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return entry.IsDir() || !isLicence(entry.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", work, folders[work])
		}
		for _, entry := range entries {
			text, err := os.ReadFile(filepath.Join(folders[work], entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(out, "\n%s\n%s: %s\n\n%s\n", strings.Repeat("=", 80), work, entry.Name(), bytes.TrimSpace(text))
		}
	}
	return out.Bytes(), nil
}

func isLicence(name string) bool {
	return slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE", "ATTRIB"}, func(start string) bool {
		return strings.HasPrefix(strings.ToUpper(name), start)
	})
}
