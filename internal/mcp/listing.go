// Package mcp offers packages to a model through the Model Context Protocol.
package mcp

import (
	"cmp"
	"encoding/json"
	"slices"

	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
	"neuralis/internal/secret"
)

// A Listing is what a model sees of a package. Sizes count bytes.
type Listing struct {
	Description string     `json:"description"`
	Tools       []Tool     `json:"tools"`
	Prompts     []Prompt   `json:"prompts"`
	Resources   []Resource `json:"resources"`
	// Size is what the model is sent at every step: the description, the tools, and each prompt's name and description.
	Size int `json:"size"`
}

// Describe lists what a caller's features admit of a package. Settings complete the caller, as they do for a call.
func Describe(pkg *kernel.Package, settings sandbox.Settings, caller sandbox.Session) Listing {
	listing := Listing{Tools: []Tool{}, Prompts: []Prompt{}, Resources: []Resource{}}
	caller = caller.Or(settings.Caller())
	admits := func(features []string) bool {
		return !slices.ContainsFunc(features, func(feature string) bool { return !caller.Has(feature) })
	}
	if !admits(pkg.FeaturesFor(nil)) {
		return listing
	}
	listing.Description = cmp.Or(pkg.Definition.Get("descriptionForModel").Str(), pkg.Definition.Get("description").Str(), pkg.NPM.Get("description").Str())
	listing.Size = len(listing.Description)
	for _, tool := range pkg.Tools {
		if tool.InputSchema != nil && admits(tool.Features) {
			described := describeTool(tool)
			listing.Tools = append(listing.Tools, described)
			listing.Size += described.Size
		}
	}
	var shown, hidden []*kernel.Markdown
	for _, file := range slices.Concat(pkg.Skills, pkg.Instructions, pkg.Rules, pkg.Agents, pkg.Docs) {
		isPrivate := secret.ByPath(file.Path) != "" || secret.ByContent(file.Path, []byte(file.Source.Text)) != ""
		if !isPrivate && admits(file.Features) && admits(commandFeatures(pkg, file)) {
			shown = append(shown, file)
		} else {
			hidden = append(hidden, file)
		}
	}
	listing.Resources = describeResources(pkg, shown, hidden)
	for _, file := range shown {
		if file.Category == kernel.Skill {
			prompt := describePrompt(pkg, file, listing.Resources)
			listing.Prompts = append(listing.Prompts, prompt)
			listing.Size += len(prompt.Name) + len(prompt.Description)
		}
	}
	return listing
}

// commandFeatures gives the gate that the manifest's "commands" puts on a command's file.
func commandFeatures(pkg *kernel.Package, file *kernel.Markdown) []string {
	for _, command := range pkg.Definition.Get("commands").Items() {
		if file.Command && command.Get("id").Str() == file.ID {
			return command.Get("requires", "features").Strings()
		}
	}
	return nil
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // strings, and JSON that has been parsed, always encode
	return text
}
