//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

// hostStandIn is a stand-in for the host's command line. It succeeds at everything, and leaves a mark when it is run.
const hostStandIn = "#!/bin/sh\n: >\"$0.ran\"\necho 'neuralis version 0.4.2'\n"

func TestSlowTheExtensionFindsOurBinary(t *testing.T) {
	t.Chdir(testenv.Root())
	bundle, err := bundleForNode(extensionFolder + "/src/find.ts")
	testenv.Must(t, err)
	pinned := "repo/node_modules/" + platforms[runtime.GOOS+"_"+runtime.GOARCH].packageName() + "/bin/neuralis-author"
	root, err := filepath.EvalSymlinks(testenv.Dir(t, map[string]string{
		"find.cjs": string(bundle.OutputFiles[0].Contents),
		"repo/node_modules/neuralis-author/package.json": "{}", "repo/notes/.keep": "",
		"repo/bin/.keep": "", "ours/.keep": "", "renamed/.keep": "", "linked/.keep": "", "npm/bin/.keep": "", "plain/.keep": "",
	}))
	testenv.Must(t, err)
	for name, script := range map[string]string{
		pinned:                             "#!/bin/sh\nexec \"${0%/repo/*}/ours/neuralis\" \"$@\"\n",
		"host/neuralis":                    hostStandIn,
		"npm/node_modules/neuralis/cli.js": hostStandIn,
		"old/neuralis":                     "#!/bin/sh\n[ $1 = --version ] && echo 'neuralis version 0.1.0 (engine quickjs-wasi@3.7.1)'\n",
	} {
		testenv.Write(t, root, map[string]string{name: script})
		testenv.Must(t, os.Chmod(filepath.Join(root, name), 0o755))
	}
	self, err := os.Executable() // under these names, TestMain runs the command line
	testenv.Must(t, err)
	testenv.Link(t, root, map[string]string{
		"ours/neuralis": self, "renamed/neuralis-author": self, "repo/bin/neuralis": self,
		"npm/bin/neuralis": "../node_modules/neuralis/cli.js", "linked/neuralis": "../host/neuralis",
	})

	for _, c := range []struct {
		name, setting, folder, path string
		untrusted                   bool
		want, refusal               string
	}{
		{name: "behind the host's", folder: "plain", path: "host:ours", want: "ours/neuralis", refusal: "is another program"},
		{name: "only the host's", folder: "plain", path: "host", refusal: "is another program"},
		{name: "the host's from npm", folder: "plain", path: "npm/bin:ours", want: "ours/neuralis", refusal: "is the host's command line"},
		{name: "behind an old release", folder: "plain", path: "old:ours", want: "ours/neuralis", refusal: "without a language server"},
		{name: "the longer name first", folder: "plain", path: "ours:renamed", want: "renamed/neuralis-author"},
		{name: "node_modules before the PATH", folder: "repo", path: "ours", want: pinned},
		{name: "node_modules above the folder", folder: "repo/notes", path: "ours", want: pinned},
		{name: "the setting first", setting: "bin/neuralis", folder: "repo", path: "ours", want: "repo/bin/neuralis"},
		{name: "a setting that names the host's", setting: "../host/neuralis", folder: "repo", path: "ours", refusal: "is another program"},
		{name: "a setting that names nothing", setting: "nothing", folder: "repo", path: "ours", refusal: "does not exist"},
		{name: "untrusted node_modules", untrusted: true, folder: "repo/notes", path: "ours", want: "ours/neuralis"},
		{name: "untrusted PATH", untrusted: true, folder: "repo", path: "repo/bin:ours", want: "ours/neuralis", refusal: "not trusted"},
		{name: "untrusted link", untrusted: true, folder: "host", path: "linked", refusal: "not trusted"},
		{name: "untrusted setting", untrusted: true, setting: "bin/neuralis", folder: "repo", refusal: "not trusted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			search, err := json.Marshal(map[string]any{
				"setting": c.setting, "folders": []string{filepath.Join(root, c.folder)}, "trusted": !c.untrusted,
				"searchPath": root + "/" + strings.ReplaceAll(c.path, ":", ":"+root+"/"),
			})
			testenv.Must(t, err)
			node := exec.Command("node", "-e", `require("./find.cjs").findBinary(`+string(search)+`).then((found) => console.log(JSON.stringify(found)))`)
			node.Dir, node.Stderr = root, os.Stderr
			printed, err := node.Output()
			testenv.Must(t, err)
			var found struct {
				Binary   string
				Refusals []string
			}
			testenv.Must(t, json.Unmarshal(printed, &found))
			refused := strings.Join(found.Refusals, "\n")
			if strings.TrimPrefix(found.Binary, root+"/") != c.want || !strings.Contains(refused, c.refusal) || c.refusal == "" && refused != "" {
				t.Errorf("got %s, want %q and the refusal %q", printed, c.want, c.refusal)
			}
		})
	}
	if _, err := os.Stat(filepath.Join(root, "npm/bin/neuralis.ran")); err == nil {
		t.Error("the host's npm package was run")
	}
}

func TestTheExtensionTriesItsFlagsFirst(t *testing.T) {
	t.Chdir(testenv.Root())
	bundle, err := bundleForNode(extensionFolder + "/src/find.ts")
	testenv.Must(t, err)
	root := testenv.Dir(t, map[string]string{"find.cjs": string(bundle.OutputFiles[0].Contents), "neuralis.check.json": `{"overrides": []}`})
	self, err := os.Executable()
	testenv.Must(t, err)
	testenv.Link(t, root, map[string]string{"neuralis": self})
	for flag, want := range map[string]string{
		"--config=neuralis.check.json": "undefined", "--trust=bogus": `use "untrusted"`, "--trust trusted": "unknown flag",
	} {
		const script = `require("./find.cjs").faultInFlags("./neuralis", [process.argv[1]], { folders: [process.cwd()], trusted: true }).then(console.log)`
		node := exec.Command("node", "-e", script, "--", flag)
		node.Dir = root
		if printed, err := node.CombinedOutput(); err != nil || !strings.Contains(string(printed), want) {
			t.Errorf("%s gives %s (%v), want %q", flag, printed, err, want)
		}
	}
}

func TestAnUntrustedWorkspaceSetsNothing(t *testing.T) {
	var manifest struct {
		Capabilities struct {
			UntrustedWorkspaces struct{ RestrictedConfigurations []string }
		}
		Contributes struct {
			Configuration struct{ Properties map[string]any }
		}
	}
	testenv.Must(t, json.Unmarshal([]byte(testenv.Read(t, testenv.Root(), extensionFolder, "package.json")), &manifest))
	if len(manifest.Contributes.Configuration.Properties) == 0 {
		t.Fatal("no settings were found")
	}
	for setting := range manifest.Contributes.Configuration.Properties {
		if !slices.Contains(manifest.Capabilities.UntrustedWorkspaces.RestrictedConfigurations, setting) {
			t.Errorf("restrictedConfigurations lacks %s", setting)
		}
	}
}
