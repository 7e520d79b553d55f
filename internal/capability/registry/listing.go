package registry

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
)

// A Listing is a record as `list` and `show` print it.
type Listing struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Category    string `json:"category"`
	Record
}

// NewListing returns the listing of a record, with its manifest.
func NewListing(record Record) Listing {
	manifest := record.Manifest
	return Listing{manifest.Name(), manifest.Get("description").Str(), manifest.Get("category").Str(), record}
}

// Listings returns the listings of records, without their manifests.
func Listings(records []Record) []Listing {
	views := make([]Listing, len(records))
	for i, record := range records {
		views[i] = NewListing(record)
		views[i].Manifest = capability.Manifest{}
	}
	return views
}

// Review shows the signer, and what each capability would bring into an agent.
func (p *Pack) Review(others capability.Lookup, style diag.Style) string {
	parts := []string{"Signed by " + p.Signer + "\n"}
	for _, record := range p.Records {
		parts = append(parts, PackReview(record, p.Among(others), style))
	}
	return strings.Join(parts, "\n")
}

// NameVersions lists records by slug and version, for a message.
func NameVersions(records []Record) string {
	names := make([]string, len(records))
	for i, record := range records {
		names[i] = fmt.Sprintf("%s (version %d)", record.Slug, record.Version)
	}
	return strings.Join(names, ", ")
}

// DescribeChanges shows the changes under a heading that names both sides.
func DescribeChanges(old, updated string, changes []Change, style diag.Style) string {
	tally := "no changes"
	if len(changes) > 0 {
		tally = fmt.Sprintf("%s, %d marked", diag.Count(len(changes), "change"), Marked(changes))
	}
	return style.Bold(diag.Printable(fmt.Sprintf("From %s to %s: %s", old, updated, tally))) + "\n" + DiffText(changes, style)
}

// ChangesSince compares a record with the version that the registry has before it. It gives none for a first version.
func (r *Registry) ChangesSince(record Record, style diag.Style) (changes []Change, text string, err error) {
	for _, held := range slices.Backward(r.index.Capabilities[record.Slug].Versions) {
		if held.Number >= record.Version {
			continue
		}
		previous, err := r.Get(record.Slug, held.Number)
		if err != nil {
			return []Change{}, "", err
		}
		changes = Diff(previous.Manifest, record.Manifest)
		name := func(record Record) string { return fmt.Sprintf("%s@%d", record.Slug, record.Version) }
		return changes, DescribeChanges(name(previous), name(record), changes, style), nil
	}
	return []Change{}, "", nil
}
