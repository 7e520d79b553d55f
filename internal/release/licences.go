package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/pinned"
)

// introduction credits the engine's authors, since its npm package has only the packager's notice.
const introduction = `The neuralis binary contains the works below, each under its own licence.

The tables of Intl derive from Unicode CLDR, copyright (c) Unicode, Inc., under the Unicode License v3.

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
	works := map[string]pinned.Files{}
	for work, folder := range folders {
		if works[work], err = licencesIn(folder); err != nil {
			return nil, err
		}
	}
	for _, pkg := range pinned.All {
		if works[pkg.String()], err = pkg.Load(context.Background()); err != nil {
			return nil, err
		}
	}
	return gatherLicences(introduction, works)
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

func licencesIn(folder string) (pinned.Files, error) {
	entries, err := os.ReadDir(folder)
	files := pinned.Files{}
	for _, entry := range entries {
		if err == nil && !entry.IsDir() && pinned.IsLicence(entry.Name()) {
			files[entry.Name()], err = os.ReadFile(filepath.Join(folder, entry.Name()))
		}
	}
	return files, err
}

// gatherLicences joins the licences and notices among each work's files. A work that has none stops the release.
func gatherLicences(heading string, works map[string]pinned.Files) ([]byte, error) {
	out := bytes.NewBufferString(heading)
	for _, work := range slices.Sorted(maps.Keys(works)) {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(works[work])), func(name string) bool { return !pinned.IsLicence(name) })
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no licence file", work)
		}
		for _, name := range names {
			fmt.Fprintf(out, "\n%s\n%s: %s\n\n%s\n", strings.Repeat("=", 80), work, name, bytes.TrimSpace(works[work][name]))
		}
	}
	return out.Bytes(), nil
}
