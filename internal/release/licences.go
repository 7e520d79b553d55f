package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"

	"neuralis/internal/licences"
	"neuralis/internal/pinned"
	"neuralis/internal/self"
)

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
	ofGo, err := licencesIn(folders)
	if err != nil {
		return nil, err
	}
	typeScript, _ := pinned.TypeScript() // each platform's has the same texts
	ofPinned, err := licences.OfPinned(self.WithPaths(context.Background(), self.PathsFromEnv()), append([]pinned.Package{typeScript}, pinned.All...)...)
	return licences.Join(ofGo, ofPinned, licences.OfEngine(true)).Format("The neuralis binary"), err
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

// licencesIn returns the texts in each work's folder. A work that has none stops the release.
func licencesIn(folders map[string]string) (licences.Texts, error) {
	texts := licences.Texts{}
	for work, folder := range folders {
		found := licences.InFolder(work, folder)
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no licence file", work)
		}
		maps.Copy(texts, found)
	}
	return texts, nil
}
