package vfs_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestWhatAPackageMayReferTo(t *testing.T) {
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("A", 64)
	for name, test := range map[string]struct {
		files, links     map[string]string
		read, withheld   string // as data, from home/work/p
		code, noCodeFrom string
	}{
		"alone": {
			read:     "data.json a.pub node_modules/x/data.json ../node_modules/.pnpm/process.env@1/node_modules/y/data.json",
			withheld: "../data.json ../shared.ts .env .git/config .neuralis/data/key key.pem node_modules/x/.npmrc ../../.aws/credentials",
			files:    map[string]string{"home/work/p/key.pem": key, "home/work/p/key.test.ts": key},
			code:     "../shared.ts ../shared.css ../tsconfig.base.json key.test.ts", noCodeFrom: "../../.tool/config.js ../data.json .env.ts",
		},
		"in a repository":   {files: map[string]string{"home/work/.git": ""}, read: "../data.json ../.github/a.txt", withheld: "../.env ../../notes.txt"},
		"in a workspace":    {files: map[string]string{"home/work/package.json": `{"workspaces": ["p"]}`}, read: "../data.json", withheld: "../../notes.txt"},
		"in pnpm's":         {files: map[string]string{"home/work/pnpm-workspace.yaml": ""}, read: "../data.json"},
		"home is in git":    {files: map[string]string{"home/.git/HEAD": ""}, read: "data.json", withheld: "../data.json ../../notes.txt"},
		"home within git":   {files: map[string]string{".git/HEAD": ""}, read: "../../../data.json", withheld: "../../notes.txt"},
		"home as workspace": {files: map[string]string{"home/pnpm-workspace.yaml": ""}, read: "../data.json", withheld: "../../.tool/state"},
		"Yarn's portal": {
			files: map[string]string{"lib/package.json": "{}", "home/work/p/.pnp.data.json": `{"packageRegistryData": [
				["p", [["workspace:.", {"packageLocation": "./", "packageDependencies": [["lib", "portal:lib"]]}]]],
				["lib", [["portal:lib", {"packageLocation": "../../../lib/"}]]]]}`},
			read: "../../../lib/data.json", withheld: "../../../lib/.env ../data.json",
		},
		"linked dependencies": {
			files: map[string]string{"lib/package.json": "{}", "lib/node_modules/.keep": "", "deep/package.json": "{}", "home/package.json": "{}", "home/work/p/node_modules/@a/.keep": ""},
			links: map[string]string{
				"home/work/p/node_modules/@a/lib": "../../../../../lib", "lib/node_modules/deep": "../../deep",
				"home/work/p/node_modules/home": "../../..", "home/work/p/node_modules/plain": "../../../../plain",
			},
			read: "../../../lib/data.json ../../../deep/data.json", withheld: "../../../lib/.env ../../notes.txt ../../../plain/data.json",
		},
	} {
		t.Run(name, func(t *testing.T) {
			root, files := t.TempDir(), map[string]string{}
			dir := filepath.Join(root, "home/work/p")
			t.Setenv("HOME", filepath.Join(root, "home"))
			t.Setenv("USERPROFILE", filepath.Join(root, "home"))
			for name := range strings.FieldsSeq(test.read + " " + test.withheld + " " + test.code + " " + test.noCodeFrom) {
				files[filepath.Join("home/work/p", name)] = ""
			}
			testenv.Write(t, root, files)
			testenv.Write(t, root, test.files)
			testenv.Link(t, root, test.links)
			expect := func(names string, use vfs.Use, read bool) {
				for name := range strings.FieldsSeq(names) {
					if withheld := vfs.New(nil).Confined(dir).CheckReference(filepath.Join(dir, name), use); (withheld == nil) != read {
						t.Errorf("%s: got %v", name, withheld)
					}
				}
			}
			expect(test.read, vfs.AsData, true)
			expect(test.withheld, vfs.AsData, false)
			expect(test.code, vfs.AsCode, true)
			expect(test.noCodeFrom, vfs.AsCode, false)
		})
	}
}

func TestALinkIsJudgedByItsTarget(t *testing.T) {
	root := testenv.Dir(t, map[string]string{"out/data.json": "", "p/.env": "", "p/data.json": ""})
	testenv.Link(t, root, map[string]string{"alias": "p", "p/in": "data.json", "p/env": ".env", "p/file": "../out/data.json", "p/folder": "../out"})
	dir := filepath.Join(root, "alias")
	for name, want := range map[string]bool{"data.json": false, "in": false, "env": true, "file": true, "folder/data.json": true} {
		_, err := vfs.Disk.Confined(dir).ReadFile(filepath.Join(dir, name), 10)
		if _, withheld := errors.AsType[*vfs.WithheldError](err); withheld != want || !want && err != nil {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
