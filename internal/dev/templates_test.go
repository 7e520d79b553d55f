package dev_test

import (
	"os"
	"path/filepath"
	"testing"

	"neuralis/internal/testenv"
)

func TestSlowBrowserShowsTheTemplatesFinished(t *testing.T) {
	chromium, dir := needChromium(t), filepath.Join(t.TempDir(), "board")
	run(t, "init", dir, "--template", "ui")
	run(t, "-C", dir, "add", "widget", "summary", "--description", "Drawn by React.")
	run(t, "-C", dir, "add", "tool", "board_echo")
	run(t, "-C", dir, "add", "card", "echo", "--match", "board_echo")
	// Without the entry, `add widget` makes a frame.
	entry := filepath.Join(dir, "app", "host.tsx")
	testenv.Must(t, os.Rename(entry, entry+".away"))
	run(t, "-C", dir, "add", "widget", "framed", "--description", "Drawn in a frame.")
	testenv.Must(t, os.Rename(entry+".away", entry))
	testenv.Write(t, dir, files{
		"app/classes.ts":          `export const classes = "dark:underline";`,
		"src/tools/board_echo.ts": `export default () => ({ isError: true, content: [{ type: "text", text: "No echo. " + "x".repeat(200) }] });`,
	})
	testenv.Must(t, os.Symlink(filepath.Join(testenv.Root(), "node_modules"), filepath.Join(dir, "node_modules")))
	browse(t, chromium, "templates.mjs", startDev(t, dir).url+"/_preview/stage/")
}
