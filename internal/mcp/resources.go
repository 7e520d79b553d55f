package mcp

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"mime"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
	"neuralis/internal/secret"
	"neuralis/internal/ship"
	"neuralis/internal/vfs"
)

// A Resource is a file as MCP lists it. Its name is its path within the package.
type Resource struct {
	*sdk.Resource

	root     string
	source   *diag.Source // nil for a file that is read when asked for
	modified time.Time
}

// bundleOf lists the files that a contribution brings, by their paths within the package.
func bundleOf(file *kernel.Markdown) []string {
	paths := []string{file.Path}
	for _, name := range file.Files {
		paths = append(paths, path.Join(path.Dir(file.Path), name))
	}
	return paths
}

// describeResources lists by name. One skill's folder may hold another contribution, whose gate then counts too.
func describeResources(pkg *kernel.Package, shown, hidden []*kernel.Markdown) []Resource {
	owners := map[string]*kernel.Markdown{}
	for _, file := range slices.Concat(shown, hidden) {
		for _, name := range bundleOf(file) {
			// The contribution nearest to a file owns it.
			if owner := owners[name]; owner == nil || name == file.Path || name != owner.Path && len(path.Dir(file.Path)) > len(path.Dir(owner.Path)) {
				owners[name] = file
			}
		}
	}
	resources, isIgnored := []Resource{}, ship.GitIgnored(pkg)
	for _, name := range slices.Sorted(maps.Keys(owners)) {
		owner := owners[name]
		if owner.Command || slices.Contains(hidden, owner) {
			continue
		}
		// A skill that git ignores as a whole was installed or generated, so that says nothing of its files.
		target, within := vfs.RealRelative(pkg.Dir, pkg.Abs(name))
		if name != owner.Path && !isIgnored(owner.Path) && (isIgnored(name) || within && isIgnored(filepath.ToSlash(target))) {
			continue
		}
		address := url.URL{Scheme: "neuralis", Host: "packages", Path: "/" + pkg.ID + "/" + name}
		resource := Resource{root: pkg.Dir, Resource: &sdk.Resource{URI: address.String(), Name: name, MIMEType: mediaType(name)}}
		if name == owner.Path {
			resource.Title, resource.Description = owner.ID, owner.Description
			resource.source, resource.Size = owner.Source, int64(len(owner.Source.Text))
		} else if info, err := pkg.Files.Stat(pkg.Abs(name)); err == nil && info.Mode().IsRegular() && resource.whyWithheld(nil) == "" {
			resource.Size, resource.modified = info.Size(), info.ModTime()
		} else {
			continue
		}
		resources = append(resources, resource)
	}
	return resources
}

// mediaType is "" for a kind of file whose content must decide.
func mediaType(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".md", ".mdc":
		return "text/markdown"
	case ".ts", ".mts": // the system's table calls these videos
		return "text/plain"
	default:
		kind, _, _ := strings.Cut(mime.TypeByExtension(extension), ";")
		return kind
	}
}

// whyWithheld keeps from a model what `pack` keeps from an archive.
func (r Resource) whyWithheld(content []byte) string {
	target, within := vfs.RealRelative(r.root, filepath.Join(r.root, r.Name))
	if !within {
		return "it is not in the package"
	}
	return cmp.Or(secret.ByPath(r.Name), secret.ByPath(filepath.ToSlash(target)), secret.ByContent(r.Name, content))
}

func (r Resource) read() (*sdk.ReadResourceResult, error) {
	content, err := r.content()
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", diag.Quote(r.Name), err)
	}
	contents := &sdk.ResourceContents{URI: r.URI, MIMEType: cmp.Or(r.MIMEType, "application/octet-stream"), Blob: content}
	// The SDK leaves out an empty text, and a client wants one of the two.
	if text := strings.TrimPrefix(string(content), diag.BOM); text != "" && utf8.Valid(content) && !bytes.Contains(content, []byte{0}) {
		contents = &sdk.ResourceContents{URI: r.URI, MIMEType: cmp.Or(r.MIMEType, "text/plain"), Text: text}
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{contents}}, nil
}

func (r Resource) content() ([]byte, error) {
	if r.source != nil {
		return []byte(r.source.Text), nil
	}
	text, err := vfs.Disk.ReadFile(filepath.Join(r.root, r.Name), sandbox.MaxPayload)
	if err != nil {
		return nil, err
	}
	if reason := r.whyWithheld([]byte(text)); reason != "" {
		return nil, fmt.Errorf("it is withheld, since %s", reason)
	}
	return []byte(text), nil
}

func (r Resource) hasContentOf(other Resource) bool {
	if r.source != nil && other.source != nil {
		return r.source.Text == other.source.Text
	}
	return r.Size == other.Size && r.modified.Equal(other.modified)
}
