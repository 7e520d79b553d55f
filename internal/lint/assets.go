package lint

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
)

const sharedAssetsDir = "app/shared"

func (s *subject) checkAssets() {
	s.referencedAssets = map[string]bool{}
	roots := map[string]bool{} // the folders that a page's scripts can load from
	for _, surface := range s.Surfaces {
		if surface.Entry != "" {
			s.checkPage(surface)
		}
		if surface.Bundle {
			roots[surface.Root], roots[sharedAssetsDir] = true, true
		}
		if image := surface.Value.Get("image"); surface.Kind == kernel.Dock && image.Str() != "" && !s.reported(image.Place) {
			s.checkDockImage(image)
		}
	}
	for root := range roots {
		s.checkUnreferenced(root)
	}
}

// checkUnreferenced finds files past the cap that only a computed address could reach. No page needs a source map.
func (s *subject) checkUnreferenced(root string) {
	for name := range s.Files.Walk(s.Abs(root)) {
		file := bundler.RelativeName(s.Dir, name)
		if s.referencedAssets[file] || !kernel.IsSubresource(file) || path.Ext(file) == ".map" {
			continue
		}
		if info, err := s.Files.Stat(name); err == nil && info.Size() > kernel.MaxAssetSize {
			s.findings.Add(ruleAssetOversized.At(diag.InFile(name), "the file has %d bytes, and the host serves at most %s", info.Size(), diag.Size(kernel.MaxAssetSize)).
				WithHint("make it smaller or split it; if no page loads it, move it out of %s", diag.Printable(root)))
		}
	}
}

// assetSize gives the size of a file that the host would serve from below root, and reports one that it would not.
func (s *subject) assetSize(file, root string, limit int64, namedAt diag.Place) (int64, bool) {
	s.referencedAssets[file] = true
	info, err := s.Files.Stat(s.Abs(file))
	switch {
	case err != nil || !info.Mode().IsRegular():
		s.findings.Add(ruleAssetMissing.At(namedAt, "the file %s does not exist", diag.Quote(file)).
			WithHint("create it, or correct the path").Suggest(path.Base(file), s.nearestFile(s.Abs(file))...))
	case !s.Files.ReallyWithin(s.Abs(root), s.Abs(file)):
		s.findings.Add(ruleAssetNotServed.At(namedAt, "%s is a link that leaves %s, which the host does not follow", diag.Quote(file), diag.Quote(root)).
			WithHint("put a copy in its place"))
	case info.Size() > limit:
		s.findings.Add(ruleAssetTooLarge.At(namedAt, "%s has %d bytes, and the host serves at most %s", diag.Quote(file), info.Size(), diag.Size(limit)).
			WithHint("make it smaller, or split it"))
	default:
		return info.Size(), true
	}
	return 0, false
}

func (s *subject) checkDockImage(image *document.Value) {
	file := path.Clean(image.Text)
	if _, ok := s.assetSize(file, sharedAssetsDir, kernel.MaxDockImage, image.Place); !ok {
		return
	}
	content, _ := s.Files.ReadFile(s.Abs(file), kernel.MaxDockImage) // one that cannot be read is no image
	if kind := http.DetectContentType([]byte(content)); !slices.Contains([]string{"image/png", "image/jpeg", "image/webp"}, kind) {
		s.findings.Add(ruleAssetNotServed.At(image.Place, "the content of %s is not PNG, JPEG or WebP", diag.Quote(file)).
			WithHint("convert it: the host looks at the bytes, not at the name"))
	}
}

// A page is one iframe surface, while its references are followed.
type page struct {
	*subject
	surface *kernel.Surface
	loaded  map[string]bool
	bytes   int64

	announces bool // a file of the page has cardReady
}

func (s *subject) checkPage(surface *kernel.Surface) {
	namedAt := surface.View.Get("url").Place
	if _, ok := s.assetSize(surface.Entry, surface.Root, kernel.MaxAssetSize, namedAt); !ok {
		return
	}
	p := &page{subject: s, surface: surface, loaded: map[string]bool{}}
	p.follow(surface.Entry, strings.TrimPrefix(surface.Entry, strings.TrimSuffix(surface.Root, "/")+"/"))
	if surface.Kind == kernel.Card && !p.announces {
		s.findings.Add(ruleFrameCardNotReady.At(namedAt, "the card's page never announces %q, so it gets no data", cardReady).
			WithHint("post that message to the parent window once the page listens for the answer"))
	}
	if len(p.loaded) > kernel.MaxPageFiles {
		s.findings.Add(ruleAssetTooLarge.At(namedAt, "the page loads %d files, and the host serves at most %d", len(p.loaded), kernel.MaxPageFiles).
			WithHint("join scripts and stylesheets, and inline small images"))
	}
	if p.bytes > kernel.MaxPageSize {
		s.findings.Add(ruleAssetTooLarge.At(namedAt, "the page loads %d bytes, and the host serves at most %s", p.bytes, diag.Size(kernel.MaxPageSize)).
			WithHint("make its files smaller, or load fewer"))
	}
}

// follow checks one file, and those that it refers to. Its address is relative to the surface's folder.
func (p *page) follow(file, address string) {
	var read func(diag.Place) []kernel.Named
	switch strings.ToLower(path.Ext(file)) {
	case ".html", ".htm":
		read = p.checkMarkup
	case ".css":
		read = cssReferences
	case ".js", ".mjs":
		read = p.checkScript
	default:
		return
	}
	if source := p.readInside(p.Abs(file)); source != nil {
		p.announces = p.announces || strings.Contains(source.Text, cardReady)
		for _, reference := range read(source.Span(0, len(source.Text))) {
			p.checkReference(reference, address)
		}
	}
}

func (p *page) checkReference(reference kernel.Named, from string) {
	target, err := url.Parse(reference.Name)
	quoted := diag.Quote(reference.Name)
	switch {
	case err != nil || target.Host == "" && (target.Scheme != "" || target.Path == ""):
		// data:, blob:, about: and fragments load no file.
	case strings.Contains(reference.Name, "{{") || strings.Contains(reference.Name, "${"):
		// A script fills in the template's address.
	case target.Host != "":
		p.findings.Add(ruleAssetNotServed.At(reference.Place, "%s is on another origin, and the frame's policy blocks every one", quoted).
			WithHint(`ship a copy: inline, or beside the page with "assetMode": "bundle"`))
	case !p.surface.Bundle:
		p.findings.Add(ruleAssetNotSelfContained.At(reference.Place, "the page refers to %s, but a self-contained surface is served as its one file", quoted).
			WithHint(`inline it (images as data: URLs), or set "assetMode": "bundle" on the surface`))
	case strings.HasPrefix(target.Path, "/"):
		p.findings.Add(ruleAssetNotServed.At(reference.Place, "%s starts at the host's root, not at the surface's folder", quoted).
			WithHint("write a relative path"))
	default:
		p.load(reference, path.Join(path.Dir(from), target.Path))
	}
}

func (p *page) load(reference kernel.Named, address string) {
	root, inRoot := p.surface.Root, address
	// The host serves app/shared as if it lay beside the surface's folder.
	if shared, ok := strings.CutPrefix(address, "../shared/"); ok {
		root, inRoot = sharedAssetsDir, shared
	}
	file := path.Join(root, inRoot)
	switch {
	case strings.HasPrefix(inRoot+"/", "../"):
		p.findings.Add(ruleAssetNotServed.At(reference.Place, "%s lies outside the surface's folder", diag.Quote(reference.Name)).
			WithHint("move it in; or put it in app/shared, which is ../shared/ from the surface's folder whatever its path on disk"))
	case !kernel.IsSubresource(file):
		p.findings.Add(ruleAssetNotServed.At(reference.Place, "the host does not serve a file of the type of %s to a page", diag.Quote(reference.Name)).
			WithHint("it serves %s", strings.Join(kernel.SubresourceTypes, ", ")))
	case !p.loaded[file]:
		if size, ok := p.assetSize(file, root, kernel.MaxAssetSize, reference.Place); ok {
			p.loaded[file] = true
			p.bytes += size
			p.follow(file, address)
		}
	}
}

// PageAssets returns the files that the package's pages and dock entries load, by path within the package.
func PageAssets(pkg *project.Package) []string {
	s := &subject{Package: pkg}
	s.checkAssets()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.referencedAssets)), func(name string) bool { return !pkg.Files.Exists(pkg.Abs(name)) })
}

var (
	ruleAssetMissing = diag.Define(diag.Rule{
		ID: "asset/missing", Basis: diag.HostSource, Check: diag.Warning,
		Summary:     "A surface's page, image or subresource does not exist",
		Explanation: "The package loads, and the browser gets a 404. If a build makes the file, build before you check.",
		Failing:     example.BoardWidget("bundle", `<script src="board.js"></script>`),
		Passing:     example.BoardWidget("bundle", `<script src="board.js"></script>`).And(example.File(example.BoardFolder+"board.js", "start();")),
	})
	ruleAssetNotSelfContained = diag.Define(diag.Rule{
		ID: "asset/not-self-contained", Basis: diag.HostSource, Check: diag.Error,
		Summary:     "A self-contained surface refers to another file",
		Explanation: "Unless its assetMode is \"bundle\", the host serves only a surface's page: scripts and styles must be inline, and images data: URLs.",
		Failing:     example.BoardWidget("self-contained", `<script src="board.js"></script>`),
		Passing:     example.BoardWidget("self-contained", `<script>start();</script>`),
	})
	ruleAssetNotServed = diag.Define(diag.Rule{
		ID: "asset/not-served", Basis: diag.HostSource, Check: diag.Error,
		Summary: "A surface refers to something that its frame cannot load",
		Explanation: "The frame reaches no other origin. A bundle reaches the usual web file types, but not wasm or HTML, in its own folder and in app/shared. " +
			"A dock image is PNG, JPEG or WebP.",
		Failing: example.BoardWidget("bundle", `<script src="https://example.com/chart.js"></script>`),
		Passing: example.BoardWidget("bundle", `<script src="../shared/chart.js"></script>`).And(example.File("app/shared/chart.js", "draw();")),
	})
	ruleAssetOversized = diag.Define(diag.Rule{
		ID: "asset/oversized", Basis: diag.HostSource, Check: diag.Warning,
		Summary:     "A file within a bundle's reach is too large to be served",
		Explanation: "No page is seen to load the file, but a script may. The host answers 404 for a file of more than 2 MiB.",
		Failing:     example.BoardWidget("bundle", "<p>Hello</p>").And(example.File(example.BoardFolder+"words.txt", diag.FillerMark).Filled("hello ", 400_000)),
		Passing:     example.BoardWidget("bundle", "<p>Hello</p>").And(example.File(example.BoardFolder+"words.txt", "hello")),
	})
	ruleAssetTooLarge = diag.Define(diag.Rule{
		ID: "asset/too-large", Basis: diag.HostSource, Check: diag.Error,
		Summary:     "A surface is past one of the host's caps",
		Explanation: "The caps are 2 MiB for a file, 64 files and 8 MiB for what a bundle loads, and 256 KiB for a dock image. Past one, the host answers 404.",
		Failing:     example.BoardWidget("self-contained", diag.FillerMark).Filled("<p>Hello</p>", 200_000),
		Passing:     example.BoardWidget("self-contained", "<p>Hello</p>"),
	})
)
