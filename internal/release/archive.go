package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"neuralis/internal/cli"
	"neuralis/internal/safewrite"
)

// otherNames leaves out extism-js, which on the PATH would hide the real one.
var otherNames = map[string]string{"neuralis-build": "build", "check-package": "check"}

// writeArchiveFiles fills folder with what an archive holds beside the binary.
func writeArchiveFiles() error {
	licences, err := thirdPartyLicences()
	if err != nil {
		return err
	}
	files, err := completions()
	if err != nil {
		return err
	}
	files = append(files, safewrite.File{Path: licencesFile, Data: licences})
	for name, command := range otherNames {
		// A zip file cannot hold a link.
		files = append(files, safewrite.File{Path: "windows/" + name + ".cmd", Data: []byte(`@"%~dp0neuralis.exe" ` + command + " %*\r\n")})
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if _, err := safewrite.CreateAll(folder, files); err != nil {
		return err
	}
	return linkOtherNames(filepath.Join(folder, "unix"))
}

func completions() ([]safewrite.File, error) {
	var files []safewrite.File
	for shell, name := range map[string]string{"bash": "neuralis.bash", "zsh": "_neuralis", "fish": "neuralis.fish", "powershell": "neuralis.ps1"} {
		var script bytes.Buffer
		if status := cli.Run(context.Background(), []string{"neuralis", "completion", shell}, nil, &script, os.Stderr); status != 0 {
			return nil, fmt.Errorf("`neuralis completion %s` ended with status %d", shell, status)
		}
		files = append(files, safewrite.File{Path: "completions/" + name, Data: script.Bytes()})
	}
	return files, nil
}

func linkOtherNames(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for name := range otherNames {
		if err := os.Symlink("neuralis", filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
