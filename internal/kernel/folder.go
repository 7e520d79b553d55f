package kernel

import (
	"path/filepath"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

// maxEncodedFolder limits a folder's name, which the host makes part of a URI.
const maxEncodedFolder = 255

var refusedInFolder = map[rune]string{'?': "question mark", '#': `"#"`, '\\': "backslash"}

// checkFolderName applies what the host asks of the folder of a project's package, whatever its id.
func (r *reader) checkFolderName() {
	folder, place, must := filepath.Base(r.pkg.Dir), diag.InFile(r.pkg.Dir), r.under(ruleManifestID)
	for _, char := range folder {
		name := refusedInFolder[char]
		if unicode.IsControl(char) {
			name = "control character"
		}
		if name != "" {
			must.Fault(place, "rename the folder", "the host refuses the folder %s, for its %s", diag.Quote(folder), name)
			break
		}
	}
	if length := encodedLength(folder); length > maxEncodedFolder {
		must.Fault(place, "give the folder a shorter name, in ASCII",
			"the folder's name has %d bytes once percent-encoded, and the host refuses more than %d", length, maxEncodedFolder)
	}
	if IsMarker(folder) && filepath.Base(filepath.Dir(r.pkg.Dir)) == DropFolder {
		r.under(rulePackageMarkerFolder).Fault(place, "rename the folder, for example to "+diag.Quote(folder+"-package"),
			"a folder named %s makes the host also load all of %s/ as one package", diag.Quote(folder), DropFolder)
	}
}

// encodedLength is the length of what JavaScript's encodeURIComponent returns.
func encodedLength(name string) int {
	length := len(name)
	for i := range len(name) {
		if strings.IndexByte(alphanumeric+"-_.!~*'()", name[i]) < 0 {
			length += 2
		}
	}
	return length
}

var rulePackageMarkerFolder = diag.Define(diag.Rule{
	ID: "package/marker-folder", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Error,
	Summary:     "A package's folder has a name that marks _packages/ itself as a package",
	Explanation: "The host takes any folder that holds skills, agents, rules, commands, hooks, guidances, .claude or the like for a package. `deploy` chooses another name.",
	Command:     "check _packages",
	Failing:     example.File("_packages/skills/package.json", `{"name": "demo", "neuralis": {}}`),
	Passing:     example.File("_packages/skills-package/package.json", `{"name": "demo", "neuralis": {}}`),
})
