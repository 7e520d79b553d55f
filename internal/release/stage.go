package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/safewrite"
)

// A staging is the files of a package in the npm layout, before a tool packs them.
type staging struct {
	manifest map[string]any
	written  []safewrite.File
	copied   map[string]string // each file's source, by its name in the package
	program  string            // the copied file that is executable, if any
}

// pack writes the files and our licence to a temporary folder, and runs a command there.
func (s staging) pack(command ...string) error {
	manifest, err := json.MarshalIndent(s.manifest, "", "  ")
	if err != nil {
		return err
	}
	files := append([]safewrite.File{{Path: "package.json", Data: append(manifest, '\n')}}, s.written...)
	s.copied["LICENSE"] = "LICENSE"
	for name, source := range s.copied {
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		files = append(files, safewrite.File{Path: name, Data: data, Executable: name == s.program})
	}
	dir, remove, err := safewrite.TempDir("release")
	if err != nil {
		return err
	}
	defer remove()
	if _, err := safewrite.CreateAll(dir, files); err != nil {
		return err
	}
	return runIn(dir, command...)
}

func runIn(dir string, command ...string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	if printed, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, printed)
	}
	return nil
}

// bundleForNode makes one CommonJS file of a TypeScript program. The result's Metafile lists what went into it.
func bundleForNode(entry string) (api.BuildResult, error) {
	root, err := os.Getwd()
	if err != nil {
		return api.BuildResult{}, err
	}
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: root, EntryPoints: []string{filepath.Join(root, entry)}, Bundle: true, Metafile: true,
		Platform: api.PlatformNode, Format: api.FormatCommonJS, External: []string{"vscode"},
		Engines: []api.Engine{{Name: api.EngineNode, Version: oldestNode}},
	})
	if len(result.Errors) > 0 {
		return result, fmt.Errorf("cannot bundle %s:\n%s", entry, strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	return result, nil
}
