package scaffold

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// maxPrefixLength leaves room for a part of the server's name, and a hash.
const maxPrefixLength = 48

// An Import is what became of each tool of a server.
type Import struct {
	Changes
	Added   []AddedTool
	Present int      // tools that the package has already, as the server describes them
	LeftOut []string // each names a tool, and says why
}

// An AddedTool has a note for each change that was made to it.
type AddedTool struct {
	Name  string
	Notes []string
}

// A toolImport is the prefix that was asked for, and the outcome of the latest plan.
type toolImport struct {
	prefix string
	Import
}

// AddAllTools adds each tool in part.From that the host would take and the package lacks: all of those, or none.
func AddAllTools(ctx context.Context, dir string, part Part, prefix string) (Import, error) {
	if len(prefix) > maxPrefixLength || toolName(prefix+"x") != prefix+"x" {
		return Import{}, fmt.Errorf(`%s cannot start a tool's name: use up to %d ASCII letters, digits, _ and -, with a letter or a digit first, such as "shop_"`,
			diag.Quote(prefix), maxPrefixLength)
	}
	part.Kind, part.all = "tool", &toolImport{prefix: prefix}
	changes, err := Add(ctx, dir, part)
	part.all.Changes = changes
	return part.all.Import, err
}

// A candidate is a converted tool that the kernel has yet to judge.
type candidate struct {
	AddedTool
	origin *document.Value // in the server's answer
	file   safewrite.File
}

func (p *plan) allTools(ctx context.Context) error {
	p.all.Import = Import{}
	list, err := readTools(p.From)
	if err := cmp.Or(p.requireCategory(), err); err != nil {
		return err
	}
	if len(list.broken) > 0 {
		return &BrokenError{list.broken}
	}
	for _, entry := range list.nameless {
		p.leaveOut(entry, `it has no "name"`)
	}
	accepted, err := p.judge(ctx, p.candidates(p.withoutRepeats(list.tools)))
	if err != nil {
		return err
	}
	if list.cursor != "" {
		p.note(`the server has more tools: ask it for the page at the "cursor" %s, and add that too`, diag.Quote(list.cursor))
	}
	for _, tool := range accepted {
		p.files, p.all.Added = append(p.files, tool.file), append(p.all.Added, tool.AddedTool)
	}
	if runtime := p.pkg.Runtime.Type; p.SchemaOnly || len(accepted) == 0 {
		return nil
	} else if runtime != "" && runtime != kernel.WASM {
		p.note("the handlers are yours to write: the package's runtime is %s", diag.Quote(runtime))
		return nil
	}
	for _, tool := range accepted {
		if handler := routes.ToolFolder + "/" + tool.Name + ".ts"; p.pkg.Files.Present(p.pkg.Abs(handler)) {
			p.note("kept %s, which was there already", handler)
		} else {
			p.addHandler(tool.Name, "add/unwritten-tool.ts")
		}
	}
	p.useWASM()
	return nil
}

func (p *plan) leaveOut(tool *document.Value, format string, args ...any) {
	at, _ := tool.Place.Range()
	name := "a tool"
	if tool.Get("name").Is(document.String) {
		name = diag.Quote(tool.Get("name").Text)
	}
	p.all.LeftOut = append(p.all.LeftOut, fmt.Sprintf("%s (line %d): %s", name, at.Line, fmt.Sprintf(format, args...)))
}

// withoutRepeats keeps the first tool of each name. Pages may overlap, so an exact repeat needs no word.
func (p *plan) withoutRepeats(tools []*document.Value) []*document.Value {
	first := map[string]*document.Value{}
	return slices.DeleteFunc(tools, func(tool *document.Value) bool {
		name := tool.Get("name").Text
		if first[name] == nil {
			first[name] = tool
			return false
		}
		if !document.Equal(first[name], tool) {
			p.leaveOut(tool, "an earlier tool of the answer has that name; rename one of them there")
		}
		return true
	})
}

// candidates converts the tools that the package does not have yet.
func (p *plan) candidates(tools []*document.Value) (converted []candidate) {
	existing := map[string]*kernel.Tool{}
	for _, tool := range p.pkg.Tools {
		existing[strings.ToLower(tool.Name)] = tool
	}
	for i, name := range distinctNames(p.all.prefix, tools) {
		file, notes, err := p.convertAs(name, tools[i])
		if broken, ok := errors.AsType[*BrokenError](err); ok {
			p.leaveOutRefused(tools[i], broken.Findings)
			continue
		}
		switch other := existing[strings.ToLower(name)]; {
		case err != nil:
			p.leaveOut(tools[i], "%v", err)
		case other == nil:
			converted = append(converted, candidate{AddedTool{name, notes}, tools[i], textFile("tools/"+name+".json", document.Indent(file)+"\n")})
		case other.Name == name && sameContract(other.Document, file):
			p.all.Present++
		default:
			p.leaveOut(tools[i], "%s exists and differs; delete that file to take the server's, or give another --prefix", other.Path)
		}
	}
	return converted
}

// convertAs makes the file of one tool, in a plan of its own that keeps its notes apart.
func (p *plan) convertAs(name string, tool *document.Value) (file *document.Value, notes []string, err error) {
	one := &plan{Part: p.Part, pkg: p.pkg, prefix: p.prefix}
	one.Name = name
	if own := tool.Get("name").Text; name != p.all.prefix+own {
		one.note("renamed from %s", diag.Quote(own))
	}
	hints := tool.Get("annotations")
	if (p.Category == "read" || p.Category == "network") && (hints.Get("readOnlyHint").IsFalse() || hints.Get("destructiveHint").IsTrue() && !hints.Get("readOnlyHint").IsTrue()) {
		one.Category = ""
		one.note("did not take the category %q, since the server says that the tool changes things", p.Category)
	}
	draft, err := one.draftOf(tool)
	if err != nil {
		return nil, nil, err
	}
	return one.toolFile(draft), one.notes, nil
}

// sameContract compares two tools' files but for "x-neuralis", which is the author's to edit.
func sameContract(a, b *document.Value) bool {
	contract := func(file *document.Value) *document.Value {
		return &document.Value{Kind: document.Object, Children: file.MembersExcept("x-neuralis")}
	}
	return document.Equal(contract(a), contract(b))
}

// judge has the kernel read the files before they are written, since one bad tool would cost the whole package.
func (p *plan) judge(ctx context.Context, tools []candidate) ([]candidate, error) {
	unsaved := vfs.Overlay{}
	for _, tool := range tools {
		unsaved[p.pkg.Abs(tool.file.Path)] = string(tool.file.Data)
	}
	pkg, err := kernel.Load(ctx, vfs.New(unsaved), p.pkg.Dir, kernel.Declared)
	if err != nil {
		return nil, err
	}
	if faults := errorsIn(pkg, "tools"); len(faults) > 0 {
		return nil, &BrokenError{faults}
	}
	byFile := map[string]diag.List{}
	for _, finding := range pkg.Findings {
		byFile[finding.Place.Path()] = append(byFile[finding.Place.Path()], finding)
	}
	return slices.DeleteFunc(tools, func(tool candidate) bool {
		return p.leaveOutRefused(tool.origin, byFile[pkg.Abs(tool.file.Path)])
	}), nil
}

// leaveOutRefused leaves a tool out if there is an error among the findings, and reports whether it did.
func (p *plan) leaveOutRefused(tool *document.Value, findings diag.List) bool {
	i := slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error })
	if i >= 0 {
		p.leaveOut(tool, "the host would refuse it: %s; %s", findings[i].Message, findings[i].Hint)
	}
	return i >= 0
}

// distinctNames gives each tool a name that the host takes, and that no other has in any letter case. A name that is too long or
// taken ends in a hash of the server's, and not in a number, which would move to another tool when the server's order changes.
func distinctNames(prefix string, tools []*document.Value) []string {
	owners := map[string]string{} // the server's name that has the best claim to each name, in lower case
	for _, tool := range tools {
		own := tool.Get("name").Text
		key := strings.ToLower(toolName(own))
		rival, taken := owners[key]
		isExact, rivalIsExact := toolName(own) == own, toolName(rival) == rival
		if !taken || isExact && !rivalIsExact || isExact == rivalIsExact && own > rival {
			owners[key] = own
		}
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		own := tool.Get("name").Text
		cleaned := toolName(own)
		names[i] = prefix + cleaned
		if cleaned == "" || max(len(own), len(names[i])) > maxNameLength || owners[strings.ToLower(cleaned)] != own {
			sum := sha256.Sum256([]byte(own))
			stem, hash := prefix+cmp.Or(cleaned, "tool"), fmt.Sprintf("_%x", sum[:4])
			names[i] = strings.TrimRight(stem[:min(len(stem), maxNameLength-len(hash))], "_-") + hash
		}
	}
	return names
}
