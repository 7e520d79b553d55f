package kernel

import (
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// readRequires reads the "requires" of any contribution, and gives the features that gate it.
func (r *reader) readRequires(owner *document.Value, by Referrer) []string {
	requires := r.under(ruleRequiresShape).Object(owner.Get("requires"))
	r.under(ruleRequiresUnknownKey).Closed(requires, "features", "escalations")
	r.useFeatures(requires.Get("escalations"), ByEscalation)
	return r.useFeatures(requires.Get("features"), by)
}

func (r *reader) useFeatures(list *document.Value, by Referrer) (ids []string) {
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
	ruleRequiresUnknownKey = diag.Define(diag.Rule{
		ID: "requires/unknown-key", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A \"requires\" has a key that is not known to be read",
		Explanation: "A gate under a wrong key gates nothing.",
		Failing:     example.Tool("", `"requires": {"feature": ["files.read"]}`),
		Passing:     example.Tool("", `"requires": {"features": ["files.read"]}`),
	})
)
