package kernel

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/document"
)

// A Group is a source package: contributions that the host shows as one package when it syncs the folder as a source.
type Group struct {
	Root string `json:"root"`
	Rule string `json:"rule"` // what makes the folder a root
	Name string `json:"name"`
}

// claim adds a group to roots, unless a stronger rule has taken its folder. Without a name, it has the folder's.
func (r *reader) claim(roots map[string]Group, root, rule, name string) {
	if _, taken := roots[root]; !taken {
		roots[root] = Group{root, rule, cmp.Or(name, filepath.Base(r.pkg.Abs(root)))}
	}
}

// findAnchors gives the groups that a manifest of any ecosystem makes, by root.
func (r *reader) findAnchors(files []entry) map[string]Group {
	anchors := map[string]Group{}
	if r.pkg.Definition != nil {
		r.claim(anchors, ".", "manifest", r.pkg.Name)
	}
	for _, file := range files {
		root, name := path.Dir(file.path), path.Base(file.path)
		if !slices.Contains([]string{NPMManifest, FlatManifest, "plugin.json", "gemini-extension.json"}, name) || root == "." && r.pkg.Definition != nil {
			continue
		}
		if slices.Contains(pluginFolders, path.Base(root)) {
			root = path.Dir(root)
		}
		// The host is generous here: it asks for an object, and judges nothing in it.
		manifest := r.peekJSON(file)
		if manifest.Is(document.Object) && (name != NPMManifest || manifest.Get("neuralis").Is(document.Object)) {
			r.claim(anchors, root, "manifest", cmp.Or(manifest.Get("neuralis", "name").Str(), manifest.Get("name").Str()))
		}
	}
	return anchors
}

// group gives each contribution the nearest root above it. The hits go with the contributions.
// The rules claim their roots strongest first.
func (r *reader) group(anchors map[string]Group, hits []hit, contributions []*Markdown) {
	roots := maps.Clone(anchors)
	var unmarked []hit
	for _, h := range hits {
		if marker := markerFolderOf(h.path); marker != "" {
			r.claim(roots, marker, "marker-folder", "")
		} else {
			unmarked = append(unmarked, h)
		}
	}
	skills := map[string]bool{} // one within another stays with the outer
	for _, h := range unmarked {
		if h.folder != "" && h.base != "." {
			r.claim(roots, h.base, "category-folders", "")
		}
		if h.category == Skill && h.folder == "" {
			skills[path.Dir(h.path)] = true
		}
	}
	for dir := range skills {
		if _, nested := nearest(skills, path.Dir(dir)); !nested || dir == "." {
			r.claim(roots, dir, "bare-skill", "")
		}
	}

	used := map[string]bool{}
	for i, h := range hits {
		root, claimed := nearest(roots, path.Dir(h.path))
		if claimed || h.base == "." || !strings.Contains(h.path, "/") {
			contributions[i].Group, used[root] = root, true
		}
	}
	r.claim(roots, ".", "source-root", "") // it takes only the identity files and the category folders at the top level
	for _, root := range slices.Sorted(maps.Keys(used)) {
		r.pkg.Groups = append(r.pkg.Groups, roots[root])
	}
}

// markerFolderOf gives the outermost marker folder that a file lies in, or "".
func markerFolderOf(file string) string {
	segments := strings.Split(file, "/")
	return path.Join(segments[:1+slices.IndexFunc(segments, func(segment string) bool { return slices.Contains(markerFolders, segment) })]...)
}
