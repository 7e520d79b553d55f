package project

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/process"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// AdmissionTimeout limits one check.
const AdmissionTimeout = time.Minute

const (
	registryFile  = "dist/src/runtime/serviceRegistry.js"
	usualProvider = "@neuralis/agent-core"
)

//go:embed admission.mjs
var askScript []byte

// CheckAdmission returns a finding for each of the host's errors. An error means that the host gave no verdict.
// onStart is told what runs, before it does.
func CheckAdmission(ctx context.Context, pkg *kernel.Package, timeout time.Duration, onStart func(command string)) (diag.List, error) {
	host := pkg.Kit
	if host == nil {
		return nil, fmt.Errorf("the host's admission check is part of %[1]s, which is not installed; run `npm install --save-dev %[1]s %[2]s`, or name its folder with --kernel",
			hostkit.Name, usualProvider)
	}
	provider := findProvider(pkg, host)
	if provider == "" {
		return nil, fmt.Errorf("the host's admission check needs the provider of its runtime, and none is installed; run `npm install --save-dev %s`", usualProvider)
	}
	if _, err := exec.LookPath("node"); err != nil {
		return nil, errors.New("the host's admission check needs Node, and node is not on the PATH; install it from nodejs.org")
	}
	onStart(diag.Printable(fmt.Sprintf("node on %s and %s", host.Path(registryFile), provider)))
	messages, err := ask(ctx, timeout, host.Path(registryFile), provider, pkg.Dir)
	var findings diag.List
	for _, message := range messages {
		findings.Add(ruleKernelAdmission.At(placeOf(pkg, message), "the host's own check says: %s", diag.Printable(message)).
			WithHint("mend what it names; the words are those of %s", host))
	}
	return findings, err
}

// findProvider looks beside the kernel first, so that both come from one release.
func findProvider(pkg *kernel.Package, host *hostkit.Kit) string {
	var folders []string
	scope := filepath.Dir(host.Dir)
	if filepath.Base(scope) == "@neuralis" {
		entries, _ := pkg.Files.ReadDir(scope) // Node's own search follows
		for _, entry := range entries {
			folders = append(folders, filepath.Join(scope, entry.Name()))
		}
	}
	folders = append(folders, bundler.InNodeModules(host.Dir, usualProvider), bundler.InNodeModules(vfs.RealPath(pkg.Dir), usualProvider))
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }) {
		manifest := document.ReadJSON(pkg.Files, filepath.Join(folder, kernel.NPMManifest), new(diag.List))
		if slices.Contains(manifest.Get("neuralis", "provides").Strings(), "runtime") {
			return vfs.RealPath(folder)
		}
	}
	return ""
}

func ask(ctx context.Context, timeout time.Duration, registry, provider, dir string) ([]string, error) {
	work, remove, err := safewrite.TempDir("admission")
	if err != nil {
		return nil, err
	}
	defer remove()
	script, verdictFile := filepath.Join(work, "ask.mjs"), filepath.Join(work, "verdict.json")
	if err := os.WriteFile(script, askScript, 0o600); err != nil {
		return nil, err
	}
	_, err = process.Run(ctx, timeout, exec.Command("node", script, registry, provider, dir, verdictFile))
	if failure, ok := errors.AsType[*process.Failure](err); ok {
		return nil, errors.New("the host's admission check " + diag.PrintableLines(failure.Error()))
	} else if err != nil {
		return nil, err
	}
	var verdict struct{ Errors []string }
	text, _ := os.ReadFile(verdictFile) // no file is no verdict
	if json.Unmarshal(text, &verdict) != nil || verdict.Errors == nil {
		return nil, errors.New("the host's admission check gave no list of errors; this release of the kernel is not one that neuralis knows")
	}
	return verdict.Errors, nil
}

// placeOf returns the tool or workflow that a message names, or else the manifest.
func placeOf(pkg *kernel.Package, message string) diag.Place {
	var paths []string
	for _, tool := range pkg.Tools {
		paths = append(paths, tool.Path)
	}
	for _, workflow := range pkg.Workflows {
		paths = append(paths, workflow.Path)
	}
	if i := slices.IndexFunc(paths, func(path string) bool { return strings.Contains(message, path) }); i >= 0 {
		return diag.InFile(pkg.Abs(paths[i]))
	}
	if pkg.Definition != nil {
		return diag.InFile(pkg.Definition.Place.Path())
	}
	return diag.InFile(pkg.Dir)
}

// standInHost is the least of an installed host whose check returns the given errors.
func standInHost(errorsJSON string) diag.Example {
	const kernelFolder = "node_modules/" + hostkit.Name + "/"
	return example.File("node_modules/"+usualProvider+"/package.json", `{"neuralis": {"provides": ["runtime"]}}`).
		And(example.File(kernelFolder+"package.json", `{"name": "`+hostkit.Name+`", "type": "module"}`)).
		And(example.File(kernelFolder+registryFile, "// A stand-in for the host's check.\nexport const loadPackageValidator = () => ({ validate: () => ({ errors: "+errorsJSON+" }) });"))
}

var ruleKernelAdmission = diag.Define(diag.Rule{
	ID: "kernel/admission", Basis: diag.HostSource, Validate: diag.Error, Check: diag.Error, Command: "validate --admission",
	Summary:     "The installed host's own check refuses the package",
	Explanation: "The message is the host's. Only `neuralis validate --admission` asks for it.",
	Failing:     standInHost(`["the id is taken"]`),
	Passing:     standInHost("[]"),
})
