package kernel

import (
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// readRequires reads the "requires" of any contribution, and gives the features that gate it.
func (r *reader) readRequires(owner *document.Value, by Referrer) []string {
	requires := r.under(diag.RequiresShape).object(owner.Get("requires"))
	r.under(diag.RequiresUnknownKey).closed(requires, "features", "escalations")
	r.useFeatures(requires.Get("escalations"), ByEscalation)
	return r.useFeatures(requires.Get("features"), by)
}

func (r *reader) useFeatures(list *document.Value, by Referrer) (ids []string) {
	must := r.under(diag.RequiresShape)
	for _, id := range must.items(list, document.String) {
		if must.text(id) {
			ids, r.features = append(ids, id.Text), append(r.features, FeatureUse{id.Text, id.Place, by})
		}
	}
	return ids
}

func (r *reader) useIcon(must shape, icon *document.Value) {
	if must.is(icon, document.String) {
		r.icons = append(r.icons, Named{icon.Text, icon.Place})
	}
}
