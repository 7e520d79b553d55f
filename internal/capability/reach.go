package capability

import (
	"slices"

	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// IntegrationFields lists the schemas of the configuration's fields in which an installer picks an integration.
func (m Manifest) IntegrationFields() []*document.Value {
	var fields []*document.Value
	if root := m.Get("config_schema"); root.Is(document.Object) {
		schema.Walk(root, func(node *schema.Node) {
			if node.Value.Get("format").Str() == "trueserve:integration" {
				fields = append(fields, node.Value)
			}
		})
	}
	return fields
}

// Hosts lists the hosts of the addresses in a tool's config and code, once each.
// A URL that starts with a placeholder counts by that placeholder.
func (t Tool) Hosts() []string {
	var hosts []string
	url := t.Get("config", "url").Str()
	for _, placeholder := range slices.Concat(configPlaceholders(url), ParameterPlaceholders(url)) {
		if placeholder.Start == 0 {
			hosts = append(hosts, url[:placeholder.End])
		}
	}
	for _, text := range slices.Concat(slices.Collect(document.AllStrings(t.Get("config"))), slices.Collect(document.AllStrings(t.Get("code")))) {
		pattern := urlPattern
		if text == t.Code() {
			pattern = urlInCodePattern
		}
		for _, address := range find(pattern(), text.Text) {
			hosts = append(hosts, hostOf(address.Name))
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}
