package project

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

const (
	pnpmFile = "pnpm-workspace.yaml"
	// maxEntryLength is in bytes.
	maxEntryLength = 4096
)

// A pattern names folders from a workspace's root. It has no braces.
type pattern struct {
	text     string
	excludes bool
}

// matcher returns a test for a folder's path from the root.
func (p pattern) matcher() func(relative string) bool {
	compiled := vfs.NewGlob(p.text)
	return func(relative string) bool {
		return compiled.Matches(strings.Split(strings.ToLower(filepath.ToSlash(relative))+"/", "/"))
	}
}

// isWorkspaceRoot reports whether a folder lists the members of a workspace, and is not a package with a manifest.
func isWorkspaceRoot(files *vfs.Files, dir string) bool {
	patterns, err := readPatterns(files, dir)
	return (err != nil || len(patterns) > 0) && !kernel.HasManifest(files, dir)
}

// NPMLists reports whether npm takes a folder for a member of a workspace at root.
func NPMLists(files *vfs.Files, root, member string) bool {
	patterns, _ := npmPatterns(files, root) // it still returns those that are within the limits
	return lists(patterns, root, member)
}

// PNPMLists is NPMLists for pnpm. A file that cannot be read lists nothing.
func PNPMLists(files *vfs.Files, root, member string) bool {
	patterns, _ := pnpmPatterns(files, root)
	return lists(patterns, root, member)
}

func lists(patterns []pattern, root, member string) (listed bool) {
	relative, _ := vfs.Relative(root, member)
	for _, p := range patterns {
		if p.matcher()(relative) {
			listed = !p.excludes
		}
	}
	return listed
}

// readPatterns returns none for a folder that is no workspace's root. The last pattern that matches a folder decides.
func readPatterns(files *vfs.Files, root string) ([]pattern, error) {
	if patterns, err := pnpmPatterns(files, root); err != nil || len(patterns) > 0 {
		return patterns, err
	}
	return npmPatterns(files, root)
}

// npmPatterns reads "workspaces", which Yarn also allows to be an object with "packages".
func npmPatterns(files *vfs.Files, root string) ([]pattern, error) {
	file := filepath.Join(root, kernel.NPMManifest)
	list := document.ReadJSON(files.Confined(root), file, new(diag.List)).Get("workspaces") // the loader reports a broken file
	if list.Is(document.Object) {
		list = list.Get("packages")
	}
	entries := list.Strings()
	patterns, err := parsePatterns(file, withoutLiftedExclusions(entries))
	if list != nil && !list.Is(document.Null) && (!list.Is(document.Array) || len(entries) < len(list.Items())) {
		at, _ := list.Place.Range()
		err = fmt.Errorf(`%s:%d: the workspaces must be a list of patterns, such as ["packages/*"]`, file, at.Line)
	}
	return patterns, err
}

// withoutLiftedExclusions drops, as npm does, each exclusion that matches the text of a later entry.
func withoutLiftedExclusions(entries []string) (kept []string) {
	var later []string
	for _, entry := range slices.Backward(entries) {
		if text, excludes := parseEntry(entry); excludes {
			patterns, _ := parsePatterns("", []string{entry}) // one that is too large stays, to be reported
			if len(later) > 0 && slices.ContainsFunc(patterns, func(p pattern) bool { return slices.ContainsFunc(later, p.matcher()) }) {
				continue
			}
		} else {
			later = append(later, text)
		}
		kept = append(kept, entry)
	}
	slices.Reverse(kept)
	return kept
}

func pnpmPatterns(files *vfs.Files, root string) ([]pattern, error) {
	file := filepath.Join(root, pnpmFile)
	if !files.Present(file) {
		return nil, nil
	}
	var faults diag.List
	source := document.Read(files.Confined(root), file, &faults)
	if source == nil {
		return nil, fmt.Errorf("%s: %s; %s", file, faults[0].Message, faults[0].Hint)
	}
	entries, err := pnpmEntries(source.Text)
	if err != nil {
		return nil, fmt.Errorf(`%s: %w; "packages" must be a list of quoted patterns, such as - "packages/*"`, file, err)
	}
	return parsePatterns(file, entries)
}

func pnpmEntries(text string) (entries []string, err error) {
	var settings struct{ Packages []yaml.Node }
	if err := yaml.Unmarshal([]byte(text), &settings); err != nil {
		return nil, err
	}
	for _, node := range settings.Packages {
		var entry string
		// YAML reads an unquoted exclusion as a tag on an empty value.
		if node.Decode(&entry) != nil || entry == "" {
			return nil, fmt.Errorf("line %d holds no pattern", node.Line)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func parseEntry(entry string) (text string, excludes bool) {
	text = strings.TrimLeft(entry, "!")
	excludes = (len(entry)-len(text))%2 == 1
	return strings.TrimPrefix(path.Clean(strings.ReplaceAll(text, `\`, "/")), "/"), excludes
}

// parsePatterns puts the exclusions last, since they hold wherever they stand.
func parsePatterns(file string, entries []string) (patterns []pattern, err error) {
	var exclusions []pattern
	for _, entry := range entries {
		text, excludes := parseEntry(entry)
		texts, ok := vfs.ExpandBraces(text[:min(len(text), maxEntryLength)])
		if !ok || len(text) > maxEntryLength {
			err = fmt.Errorf("%s: the pattern %s is too large: the limits are %d bytes, and %d choices in braces; split it",
				file, diag.Quote(entry), maxEntryLength, vfs.MaxAlternatives)
			continue
		}
		for _, text := range texts {
			if excludes {
				exclusions = append(exclusions, pattern{text, true})
			} else {
				patterns = append(patterns, pattern{text, false})
			}
		}
	}
	return append(patterns, exclusions...), err
}
