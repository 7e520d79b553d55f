package kernel

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// readRequirements reads the manifest's "requires", which has other keys than a contribution's.
func (r *reader) readRequirements(requires *document.Value) {
	must := r.under(ruleRequiresShape)
	requires = must.Object(requires)
	r.readProvided(requires.Get("providesFeatures"))
	r.checkRequiresKeys(requires, packageGateHint, "providesFeatures", "defaultRoleGrants", "packages", "accessFeature")
	if access := requires.Get("accessFeature"); must.Text(access) {
		r.pkg.AccessFeature = access.Text
		r.features = append(r.features, FeatureUse{access.Text, access.Place, "accessFeature"})
	}
	r.readRoleGrants(must.Object(requires.Get("defaultRoleGrants")))
}

func (r *reader) readProvided(provided *document.Value) {
	must := r.under(ruleRequiresShape)
	must.Is(provided, document.Array)
	var ids []*document.Value
	for _, item := range provided.Items() {
		id := item
		switch item.Kind {
		case document.Object:
			id = must.Need(item, "id", `"notes.read"`)
			must.Fields(item, document.String, "title", "description")
		case document.String:
		default:
			must.Fault(item.Place, `write "notes.read", or {"id": "notes.read", "title": "Read notes"}`, "a provided feature cannot be %s", item.Describe())
			continue
		}
		if must.Text(id) {
			ids = append(ids, id)
			r.pkg.Provided = append(r.pkg.Provided, Feature{id.Text, id.Place})
		}
	}
	r.under(ruleManifestDoubtful).Distinct(ids, "feature")
}

func (p *Package) providedIDs() []string {
	return mapped(p.Provided, func(feature Feature) string { return feature.ID })
}

func (r *reader) readRoleGrants(grants *document.Value) {
	skipped, provided := r.under(ruleRequiresSkippedGrant), slices.Sorted(slices.Values(r.pkg.providedIDs()))
	for _, role := range grants.Members() {
		if role.Key == "owner" || role.Key == "admin" && r.pkg.Trust < FirstParty {
			skipped.Fault(role.KeyPlace, "remove it: an owner holds every feature, and grants them to admins", "the host skips this package's grants to %q", role.Key)
		}
		for _, id := range r.under(ruleRequiresShape).Items(role, document.String) {
			if _, isOwn := slices.BinarySearch(provided, id.Text); isOwn {
				r.features = append(r.features, FeatureUse{id.Text, id.Place, "role grant"})
			} else {
				r.findings.Add(skipped.Rule.At(id.Place, "the host skips the grant of %s", id.Describe()).
					WithHint(`a package grants only what its own "providesFeatures" lists`).Suggest(id.Text, r.speller.Nearest(id.Text, slices.Values(provided))...))
			}
		}
	}
}

// readRequires reads the "requires" of any contribution, and gives the features that gate it.
func (r *reader) readRequires(owner *document.Value, by string) []string {
	requires := r.under(ruleRequiresShape).Object(owner.Get("requires"))
	r.checkRequiresKeys(requires, `the gate is "features": [...]`, "features", "escalations")
	r.useFeatures(requires.Get("escalations"), "escalation")
	return r.useFeatures(requires.Get("features"), by)
}

func (r *reader) useFeatures(list *document.Value, by string) (ids []string) {
	must := r.under(ruleRequiresShape)
	for _, id := range must.Items(list, document.String) {
		if must.Text(id) {
			ids, r.features = append(ids, id.Text), append(r.features, FeatureUse{id.Text, id.Place, by})
		}
	}
	return ids
}

func (r *reader) useIcon(must document.Shape, icon *document.Value) {
	if must.Is(icon, document.String) {
		r.icons = append(r.icons, Named{icon.Text, icon.Place})
	}
}

var (
	ruleRequiresShape = diag.Define(diag.Rule{
		ID: "requires/shape", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary: "A \"requires\" is malformed",
		Explanation: "In a contribution it holds lists of feature ids. In the manifest, providesFeatures lists ids or objects with an id, " +
			"accessFeature is one id, and defaultRoleGrants has a list of ids for each role.",
		Failing: example.Tool("", `"requires": {"features": "files.read"}`),
		Passing: example.Tool("", `"requires": {"features": ["files.read"]}`),
	})
	ruleRequiresSkippedGrant = diag.Define(diag.Rule{
		ID: "requires/skipped-grant", Basis: diag.HostSource, Validate: diag.Off, Check: diag.Warning,
		Summary:     "The host skips a default role grant",
		Explanation: "It silently skips \"*\", a feature that the package does not provide, a grant to owner, and below first-party a grant to admin.",
		Failing:     example.Manifest(`"requires": {"providesFeatures": ["demo.read"], "defaultRoleGrants": {"member": ["*"]}}`),
		Passing:     example.Manifest(`"requires": {"providesFeatures": ["demo.read"], "defaultRoleGrants": {"member": ["demo.read"]}}`),
	})
	ruleRequiresUnknownKey = diag.Define(diag.Rule{
		ID: "requires/unknown-key", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A \"requires\" has a key that is not known to be read",
		Explanation: "The host passes over it. One that looks like a gate is requires/stray-gate.",
		Failing:     example.Tool("", `"requires": {"packages": ["files"]}`),
		Passing:     example.Tool("", `"requires": {"features": ["files.read"]}`),
	})
)
