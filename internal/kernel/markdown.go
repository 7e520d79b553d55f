package kernel

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

func (r *reader) readContributions() {
	// Unless the whole package is a skill, these top-level folders hold neither a contribution nor a part of one.
	isSkill := r.pkg.has(skillFile)
	skip := func(path string) bool { return !isSkill && (path == "workflows" || r.isCode(path)) }
	var files []entry
	r.tolerate(func() { files = r.walk(".", []string{r.tree.realDir}, 0, skip) })
	slices.SortFunc(files, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	anchors := r.findAnchors(files)
	hits, bundles := r.findHits(files, anchors)

	var admitted []hit
	var contributions []*Markdown
	for i, markdown := range inParallel(r, hits, (*reader).readMarkdown) {
		switch {
		case markdown == nil:
		case markdown.ID != "":
			r.fillBundle(markdown, bundles)
			admitted, contributions = append(admitted, hits[i]), append(contributions, markdown)
		case !isReadme(path.Base(markdown.Path)):
			r.pkg.Dropped = append(r.pkg.Dropped, markdown)
		}
	}
	r.group(anchors, admitted, contributions)
	r.file(contributions)
	r.explainOverlooked(files, contributions, bundles)
}

func (r *reader) isCode(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	return r.pkg.Definition != nil && slices.Contains(codeFolders, top)
}

// findHits gives the files that the trigger table names, and the files in each skill's folder.
func (r *reader) findHits(files []entry, anchors map[string]Group) (hits []hit, bundles map[string][]entry) {
	bundles = map[string][]entry{}
	for _, file := range files {
		if path.Base(file.path) == skillFile {
			bundles[path.Dir(file.path)] = nil
		}
	}
	for _, file := range files {
		skill, inSkill := nearest(bundles, path.Dir(file.path))
		for dir, ok := skill, inSkill; ok; dir, ok = nearest(bundles, path.Dir(dir)) {
			if bundles[dir] = append(bundles[dir], file); dir == "." {
				break
			}
		}
		// A skill's own markdown is part of it. Only a skill at the root leaves the package its other folders.
		switch h := categorise(file, anchors); {
		case r.isCode(file.path), inSkill && skill != "." && path.Base(file.path) != skillFile:
		case h.category != "":
			hits = append(hits, h)
		case h.mayLeadToContent() && !r.leadsWithin(file.path):
		case h.folder == "skills":
			r.checkSkillName(h)
		}
	}
	return hits, bundles
}

func (r *reader) checkSkillName(h hit) {
	dir, name := path.Split(h.path)
	should, place := r.under(ruleMarkdownSkillName), diag.InFile(r.pkg.Abs(h.path))
	if stem, isMarkdown := strings.CutSuffix(name, ".md"); strings.EqualFold(name, skillFile) {
		should.Fault(place, "rename it to "+skillFile, "%s is no skill: the name is matched in its letter case", diag.Quote(name))
	} else if isMarkdown && path.Base(dir) == "skills" && !isReadme(name) {
		should.Fault(place, "move it to "+diag.Quote(dir+stem+"/"+skillFile), "%s is no skill: a skill is a folder", diag.Quote(name))
	}
}

// readMarkdown gives nil for a file that cannot be read, and no ID to one that is not admitted.
func (r *reader) readMarkdown(h hit) *Markdown {
	var source *diag.Source
	if h.named && !h.link {
		source = r.read(h.entry)
	} else {
		r.tolerate(func() { source = r.read(h.entry) })
	}
	if source == nil {
		return nil
	}
	markdown := &Markdown{Category: h.category, Path: h.path, Source: source, Command: h.command}
	markdown.Frontmatter, markdown.Body = document.ParseFrontmatter(source, &r.findings)
	field := func(key string) string { return strings.TrimSpace(markdown.Frontmatter.Get(key).Str()) }
	markdown.Description = markdown.Frontmatter.Get("description").Prose()
	if markdown.ID = cmp.Or(field("id"), field("name")); h.category == Skill {
		markdown.ID = cmp.Or(field("name"), field("id"))
	}
	if markdown.ID == "" && h.named {
		markdown.ID = idFromPath(r.pkg.Abs(h.path))
	}
	if markdown.ID == "" {
		// It is a plain file, so only what may have cost it its identity matters.
		r.findings = slices.DeleteFunc(r.findings, func(f diag.Finding) bool { return f.Rule != document.RuleFrontmatterUnclosed })
		return markdown
	}
	markdown.Features = r.readGate(markdown.Frontmatter)
	r.checkUnclosedGate(source)
	return markdown
}

func idFromPath(file string) string {
	name := filepath.Base(file)
	if name == skillFile {
		return filepath.Base(filepath.Dir(file))
	}
	name = strings.TrimPrefix(name, ".")
	return strings.TrimSuffix(name, path.Ext(name))
}

func (r *reader) readGate(frontmatter *document.Value) (features []string) {
	const hint = markdownGateHint
	unread := r.under(ruleMarkdownGateUnread)
	for _, member := range slices.Concat(frontmatter.MembersExcept("requiredFeatures"), frontmatter.Get("metadata").Members()) {
		if r.meansGate(member) {
			r.findings.Add(unread.Rule.At(member.KeyPlace, "the host does not read %s here, so the file is visible to everyone", document.Label(member)).
				WithHint(hint).SuggestNearest(member.Key, []string{"requiredFeatures"}))
		}
	}
	gate := frontmatter.Get("requiredFeatures")
	if gate.Str() != "" || gate.Is(document.Object) {
		unread.Fault(gate.Place, hint, "requiredFeatures is %s and not a list, so the file may be visible to everyone", gate.Describe())
	}
	for _, id := range gate.Items() {
		if id.Str() == "" {
			unread.Fault(id.Place, hint, "this item of requiredFeatures is not a feature's id")
			continue
		}
		features, r.features = append(features, id.Text), append(r.features, FeatureUse{id.Text, id.Place, "markdown file"})
	}
	return features
}

// checkUnclosedGate reports a gate in frontmatter of which the host reads nothing.
func (r *reader) checkUnclosedGate(source *diag.Source) {
	const key = "requiredFeatures"
	if !slices.ContainsFunc(r.findings, func(f diag.Finding) bool { return f.Rule == document.RuleFrontmatterUnclosed }) {
		return
	}
	if at := strings.Index(source.Text, "\n"+key+":") + 1; at > 0 {
		r.under(ruleMarkdownGateUnread).Fault(source.Span(at, at+len(key)), "end the frontmatter with a line of ---", "the host does not read this gate, so the file is visible to everyone")
	}
}

// file puts each contribution in the array of its category.
func (r *reader) file(contributions []*Markdown) {
	pkg := r.pkg
	arrays := map[Category]*[]*Markdown{Skill: &pkg.Skills, Instruction: &pkg.Instructions, Rule: &pkg.Rules, Agent: &pkg.Agents, Doc: &pkg.Docs}
	earlier := map[[3]string]*Markdown{}
	for _, markdown := range contributions {
		if markdown.Group == "" {
			pkg.Unmapped = append(pkg.Unmapped, markdown)
			continue
		}
		*arrays[markdown.Category] = append(*arrays[markdown.Category], markdown)
		key := [3]string{markdown.Group, string(markdown.Category), markdown.ID}
		declared := cmp.Or(markdown.Frontmatter.Get("name"), markdown.Frontmatter.Get("id"))
		if other := earlier[key]; other != nil && declared != nil {
			r.under(ruleMarkdownDuplicateID).Fault(declared.Place, "give each an id of its own", "%s is also the id of %s", diag.Quote(markdown.ID), diag.Quote(other.Path))
		}
		earlier[key] = markdown
	}
}

// maxBundleFiles is how many of a skill's files the host lists.
const maxBundleFiles = 64

// fillBundle lists a skill's files in the host's order.
func (r *reader) fillBundle(skill *Markdown, bundles map[string][]entry) {
	if skill.Category != Skill {
		return
	}
	if skill.Command {
		skill.Files = []string{path.Base(skill.Path)}
		return
	}
	type sortable struct {
		name  string
		rank  int
		units []uint16 // the host compares strings as JavaScript does
	}
	var files []sortable
	dir := path.Dir(skill.Path)
	for _, file := range bundles[dir] {
		if name := strings.TrimPrefix(file.path, dir+"/"); !file.link || r.leadsWithin(file.path) {
			files = append(files, sortable{name, bundleRank(name), utf16.Encode([]rune(name))})
		}
	}
	slices.SortFunc(files, func(a, b sortable) int { return cmp.Or(cmp.Compare(a.rank, b.rank), slices.Compare(a.units, b.units)) })
	for _, file := range files[:min(len(files), maxBundleFiles)] {
		skill.Files = append(skill.Files, file.name)
	}
	skill.FilesLeftOut = len(files) - len(skill.Files)
}

func bundleRank(name string) int {
	if name == skillFile {
		return -1
	}
	folders := []string{"scripts/", "references/", "assets/", ""}
	return slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(name, folder) })
}

var (
	ruleMarkdownGateUnread = diag.Define(diag.Rule{
		ID: "markdown/gate-unread", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error, OpensGate: true,
		Summary:     "A feature gate is not in the form that the host reads",
		Explanation: "The host reads the flat key requiredFeatures, as a list. With any other form the file may be visible to everyone.",
		Failing:     example.Greeting("requires:\n  features: [files.read]\n"),
		Passing:     example.Greeting("requiredFeatures: [files.read]\n"),
	})
	ruleMarkdownDuplicateID = diag.Define(diag.Rule{
		ID: "markdown/duplicate-id", Basis: diag.Inference, Validate: diag.Off, Check: diag.Warning,
		Summary:     "Two contributions of one category have the same id",
		Explanation: "An agent asks for a contribution by its id, so it can reach only one of them.",
		Failing:     example.Greeting("").And(example.Greeting("").At("skills/welcome/SKILL.md")),
		Passing:     example.Greeting(""),
	})
	ruleMarkdownSkillName = diag.Define(diag.Rule{
		ID: "markdown/skill-file-name", Basis: diag.Spec, Validate: diag.Off, Check: diag.Warning,
		Summary:     "A skill's file is not named SKILL.md",
		Explanation: "The host looks for that name, in capitals, in a folder of the skill's own.",
		Failing:     example.Greeting("").At("skills/greet.md"),
		Passing:     example.Greeting(""),
	})
)
