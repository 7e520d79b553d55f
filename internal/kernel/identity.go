package kernel

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const (
	maxIDLength  = 214
	idCharacters = lowerCase + digits + "._-"
	hostScope    = "@neuralis/"
	// DropFolder holds a project's own packages, one in each child.
	DropFolder = "_packages"
)

// ReservedIDs are segments of the host's own routes, which a package's id would shadow.
var ReservedIDs = []string{"widgets", "dock", "install", "query", "command", "commands", "publish", "rescan", "runtime", "stream", "templates"}

func (r *reader) readIdentity(definition *document.Value) {
	pkg, inline := r.pkg, r.pkg.NPM.Get("neuralis")
	// The "neuralis" object beats npm's fields, and those beat the flat manifest.
	first := func(key, npmKey string) *document.Value {
		for _, value := range []*document.Value{inline.Get(key), pkg.NPM.Get(npmKey), definition.Get(key)} {
			if value.Str() != "" {
				return value
			}
		}
		return nil
	}
	id, name := first("id", "name"), first("name", "name")
	if id == nil && inline != nil {
		if flatID := r.peekJSON(entry{path: FlatManifest, link: true}).Get("id"); flatID.Str() != "" {
			id = flatID
		}
	}
	if pkg.Trust == FirstParty {
		r.checkInstallable()
		if npmName := pkg.NPM.Get("name"); npmName.Str() != "" {
			id, name = npmName, npmName
		}
	}
	folder := filepath.Base(pkg.Dir)
	switch {
	case id != nil:
		pkg.ID = id.Text
		r.checkID(id.Place, "the id")
	case filepath.Base(filepath.Dir(pkg.Dir)) == DropFolder:
		pkg.ID = folder
	default:
		pkg.ID = cleanID(folder)
	}
	// A manifest that could not be read may well hold a sound id.
	if id == nil && (pkg.NPM != nil || definition != nil || !pkg.has(NPMManifest) && !pkg.has(FlatManifest)) {
		r.checkID(diag.InFile(pkg.Dir), "with no id in a manifest, the folder's name is the id, and")
	}
	if pkg.Trust < FirstParty {
		r.checkFolderName()
	}
	pkg.Name, pkg.Version = cmp.Or(name.Str(), pkg.ID), first("version", "version").Str()
}

// cleanID makes an id of a folder's name, as the host does for a root that it scans. It may be "", or reserved.
func cleanID(name string) string {
	return strings.Trim(replaceOthers(strings.ToLower(name), idCharacters, "-"), "._-")
}

// IsValidID reports whether an id has the form of a lowercase npm name: name, or @scope/name.
func IsValidID(id string) bool {
	isPart := func(part string) bool { return madeOf(part, idCharacters) && startsWith(part, lowerCase+digits) }
	if scope, name, scoped := strings.Cut(id, "/"); scoped {
		return len(id) <= maxIDLength && strings.HasPrefix(scope, "@") && isPart(scope[1:]) && isPart(name)
	}
	return len(id) <= maxIDLength && isPart(id)
}

func (r *reader) checkID(place diag.Place, subject string) {
	switch id := r.pkg.ID; {
	case len(id) > maxIDLength:
		r.under(ruleManifestID).Fault(place, "shorten it", "%s %s is longer than %d characters", subject, diag.Quote(id), maxIDLength)
	case !IsValidID(id):
		example := cleanID(id)
		if IsValidID(strings.ToLower(id)) {
			example = strings.ToLower(id)
		}
		r.under(ruleManifestID).Fault(place, `write name or @scope/name in a-z, 0-9, ".", "_" and "-", such as `+diag.Quote(cmp.Or(example, "notes")),
			"%s %s is not a lowercase npm name", subject, diag.Quote(id))
	case slices.Contains(ReservedIDs, id):
		r.under(ruleManifestReservedID).Fault(place, `choose another, such as "my-`+id+`", or add a scope`, "%s %q is reserved for one of the host's own routes", subject, id)
	case strings.HasPrefix(id, hostScope) && r.pkg.Trust < FirstParty:
		r.under(ruleManifestReservedID).Fault(place, "use a scope of your own, or none", "%s %s is in the scope of first-party packages", subject, diag.Quote(id))
	}
}

// checkInstallable applies what the host asks of a dependency before it loads it as first-party.
func (r *reader) checkInstallable() {
	must, npm := r.under(ruleManifestNotInstallable), r.pkg.NPM
	switch {
	case !r.pkg.has(NPMManifest):
		must.Fault(diag.InFile(r.pkg.Dir), `add one with a "name" and a "neuralis" object`, "a first-party package needs a package.json")
	case npm != nil && npm.Get("neuralis") == nil:
		must.Fault(npm.Opening(), `add "neuralis": {}`, `a first-party package needs a "neuralis" object in package.json`)
	default:
		must.Text(must.Need(npm, "name", `"my-package", which is a first-party package's id`))
	}
	if referenceOnly := npm.Get("neuralis", "referenceOnly"); referenceOnly.IsTrue() {
		r.under(ruleManifestHidden).Fault(referenceOnly.Place, "remove it, if the package is meant to load", `with "referenceOnly", the host never loads the package as first-party`)
	}
}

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

var (
	ruleManifestID = diag.Define(diag.Rule{
		ID: "manifest/id", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary: "The id is not a lowercase npm name",
		Explanation: "The id is the first of neuralis.id, npm's name, the id in neuralis.package.json, and the folder's name. " +
			"A first-party package's id is always npm's name.",
		Failing: example.Manifest(`"id": "My Notes"`),
		Passing: example.Manifest(`"id": "my-notes"`),
	})
	ruleManifestReservedID = diag.Define(diag.Rule{
		ID: "manifest/reserved-id", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "The id is reserved",
		Explanation: "A package's routes lie under /api/packages/ID, beside the host's own. The scope @neuralis is for first-party packages.",
		Failing:     example.Manifest(`"id": "widgets"`),
		Passing:     example.Manifest(`"id": "my-widgets"`),
	})
	ruleManifestNotInstallable = diag.Define(diag.Rule{
		ID: "manifest/not-installable", Basis: diag.HostSource, Validate: diag.Error, Check: diag.Error,
		Summary:     "A first-party package has no npm name, or no \"neuralis\" object",
		Explanation: "The host finds first-party packages among its dependencies, by that object in their package.json.",
		Command:     "validate --trust first-party",
		Failing:     example.File("package.json", `{"name": "demo"}`),
		Passing:     example.File("package.json", `{"name": "demo", "neuralis": {}}`),
	})
	ruleManifestHidden = diag.Define(diag.Rule{
		ID: "manifest/hidden", Basis: diag.HostSource, Validate: diag.Off, Check: diag.Note,
		Summary:     "The manifest hides the package",
		Explanation: "meta.hosts without \"neuralis-workspace\" hides it from the workspace, and referenceOnly keeps a dependency from loading.",
		Failing:     example.Manifest(`"meta": {"hosts": ["neuralis-server"]}`),
		Passing:     example.Manifest(`"meta": {"hosts": ["neuralis-server", "neuralis-workspace"]}`),
	})
	rulePackageMarkerFolder = diag.Define(diag.Rule{
		ID: "package/marker-folder", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Error,
		Summary:     "A package's folder has a name that marks _packages/ itself as a package",
		Explanation: "The host takes any folder that holds skills, agents, rules, commands, hooks, guidances, .claude or the like for a package. `deploy` chooses another name.",
		Command:     "check _packages",
		Failing:     example.File("_packages/skills/package.json", `{"name": "demo", "neuralis": {}}`),
		Passing:     example.File("_packages/skills-package/package.json", `{"name": "demo", "neuralis": {}}`),
	})
)
