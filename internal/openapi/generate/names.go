package generate

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"neuralis/internal/openapi"
	"neuralis/internal/vfs"
)

const maxToolName = 64

// apiFor returns the record of a document. A new one gets a folder of src/ that is free.
func (p *planner) apiFor(source string) *openapi.API {
	if i := slices.IndexFunc(p.record.APIs, func(api *openapi.API) bool { return api.Document == source }); i >= 0 {
		return p.record.APIs[i]
	}
	isTaken := func(folder string) bool {
		return vfs.Present(p.pkg.Abs("src/"+folder)) || slices.ContainsFunc(p.record.APIs, func(api *openapi.API) bool { return api.Folder == folder })
	}
	stem := strings.Join(openapi.Words(strings.TrimSuffix(path.Base(source), path.Ext(source))), "-")
	stem = strings.TrimSuffix("api-"+stem[:min(len(stem), 20)], "-")
	folder := "api"
	for number := 1; isTaken(folder); number++ {
		if folder = stem; number > 1 {
			folder = fmt.Sprint(stem, "-", number)
		}
	}
	api := &openapi.API{Document: source, Folder: folder, Prefix: p.names.Tools}
	p.record.APIs = append(p.record.APIs, api)
	return api
}

// takenNames holds the names in use, those of tools in lower case.
type takenNames struct{ packageTools, apiTools, functions map[string]bool }

func (p *planner) takenNames(api *openapi.API) takenNames {
	taken := takenNames{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, tool := range p.pkg.Tools {
		taken.packageTools[strings.ToLower(tool.Name)] = true
	}
	for _, tool := range api.Tools {
		taken.add(tool)
	}
	return taken
}

func (taken takenNames) add(tool *openapi.WrittenTool) {
	taken.apiTools[strings.ToLower(tool.Name)], taken.functions[tool.Function] = true, true
}

// toolName returns the prefix and the operation's id in snake case. A hash of the id stands for what a long name loses,
// and tells apart two ids that give one name.
func (taken takenNames) toolName(api *openapi.API, op *openapi.Operation) string {
	name := api.Prefix + strings.Join(wordsOf(op), "_")
	if len(name) <= maxToolName && !taken.apiTools[strings.ToLower(name)] {
		return name
	}
	hash := digest(op.ID)[:6]
	return strings.TrimRight(name[:min(len(name), maxToolName-len(hash)-1)], "_") + "_" + hash
}

// functionName returns the operation's id in camel case.
func (taken takenNames) functionName(op *openapi.Operation) string {
	words := wordsOf(op)
	if words[0][0] <= '9' {
		words = slices.Insert(words, 0, "call")
	}
	var stem strings.Builder
	stem.WriteString(words[0])
	for _, word := range words[1:] {
		stem.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	name := stem.String()
	for number := 2; taken.functions[name]; number++ {
		name = fmt.Sprint(stem.String(), number)
	}
	return name
}

// wordsOf falls back on the method and the path for an id in another script.
func wordsOf(op *openapi.Operation) []string {
	if words := openapi.Words(op.ID); len(words) > 0 {
		return words
	}
	return openapi.Words(op.Method + " " + op.Path)
}

// secretPrefix is what the names of an API's own secrets start with.
func secretPrefix(api *openapi.API) string {
	return strings.ToUpper(strings.ReplaceAll(api.Folder, "-", "_")) + "_"
}

// separateSecrets renames the secrets that another API of the package has, so that no key goes to both.
func (p *planner) separateSecrets(api *openapi.API, fresh *openapi.Tool) {
	logins := map[string]openapi.Login{}
	for _, names := range fresh.Request.Security {
		for i, name := range names {
			own := secretPrefix(api) + name
			own = own[:min(len(own), maxToolName)]
			_, wasRenamed := api.Logins[own]
			isOthers := slices.ContainsFunc(p.record.APIs, func(other *openapi.API) bool { return other != api && other.Logins[name].Kind != "" })
			if wasRenamed || isOthers {
				names[i] = own
			}
			logins[names[i]] = fresh.Logins[name]
		}
	}
	fresh.Logins = logins
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return fmt.Sprintf("%x", sum[:8])
}
