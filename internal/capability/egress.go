package capability

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

var (
	domainPattern = lazyPattern(`^(\*\.)?([\pL\pM\pN_-]+(\.[\pL\pM\pN_-]+)*\.?|\[[0-9a-fA-F:.]+\])(:[0-9]+)?$`)
	// In both, the group is the authority: of a whole URL, and of one somewhere in code.
	urlPattern       = lazyPattern(`(?i)^https?://([^/?#]+)`)
	urlInCodePattern = lazyPattern(`(?im)` + pythonComment + `|(?:` + pythonFetch + `)?https?://([^/?#\\\s"'<>(),;]+)`)
)

const (
	pythonComment = `(?:^[ \t]*#|[ \t]#[ \t]).*`
	// pythonFetch is a call that sends a request, up to the quote that opens its address.
	pythonFetch = `\b(?:urlopen|(?:requests|httpx|client|session)\.(?:get|post|put|patch|delete|head))\(\s*(?:url\s*=\s*)?[fr]?["']`
)

func (v *validator) checkEgress() {
	list := v.must.Member(v.manifest.Value, "egress_domains", document.Array)
	var domains []string
	for _, domain := range v.must.Items(list, document.String) {
		if !domainPattern().MatchString(domain.Text) {
			v.add(ruleCapabilityShape.At(domain.Place, `%s in "egress_domains" is not a domain`, domain.Describe()).
				WithHint(`write "api.example.com" or "*.example.com", without a scheme or a path`))
		}
		domains = append(domains, hostOf(strings.TrimSuffix(urlPattern().ReplaceAllString(domain.Text, "$1"), "/")))
	}
	for _, tool := range v.manifest.Tools() {
		text, pattern := tool.Code(), urlInCodePattern
		if tool.Kind() == Manual {
			text, pattern = tool.Get("config", "url"), urlPattern
		}
		for _, address := range find(pattern(), text.Str()) {
			// A configured host is the installer's choice.
			host := hostOf(address.Name)
			if configPlaceholders(host) != nil || allows(domains, host) {
				continue
			}
			// The host holds only sandboxed code to the list, so manual tools may do without one.
			mustBeListed := list != nil
			if tool.Kind() != Manual {
				mustBeListed = strings.Contains(text.Text[address.Start:address.End], "(") // only a fetch has one
			}
			rule, verb := RuleCapabilityEgress, "calls"
			if !mustBeListed || strings.Contains(host, "{") {
				rule, verb = ruleCapabilityPossibleEgress, "may call"
			}
			v.add(rule.At(placeWithin(text, address.End-len(address.Name), address.End), `the tool %s %s %s, which is not in "egress_domains"`, diag.Quote(tool.Name()), verb, diag.Quote(host)).
				WithHint(`add it to "egress_domains" in capability.json`))
		}
	}
}

// hostOf drops the user, the port and the last dot from a URL's authority.
func hostOf(authority string) string {
	host := strings.ToLower(authority[strings.LastIndex(authority, "@")+1:])
	if colon := strings.LastIndex(host, ":"); colon > strings.LastIndex(host, "]") {
		host = host[:colon]
	}
	return strings.TrimSuffix(host, ".")
}

func allows(domains []string, host string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		suffix, isWildcard := strings.CutPrefix(domain, "*")
		return domain == host || isWildcard && strings.HasSuffix(host, suffix)
	})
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

var (
	RuleCapabilityEgress = diag.Define(diag.Rule{
		ID: "capability/egress", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A tool calls a host that \"egress_domains\" leaves out",
		Explanation: "Whoever imports the capability approves that list, so it must be complete. *.example.com stands for every subdomain.",
		Failing:     example.ManualTool("").Replacing("shop.example.com", "shop.example.net"),
		Passing:     example.ManualTool(""),
	})
	ruleCapabilityPossibleEgress = diag.Define(diag.Rule{
		ID: "capability/possible-egress", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "A tool may call a host that is not declared",
		Explanation: "Python code holds the address without plainly fetching it, an argument chooses the host, or a capability with manual tools has no \"egress_domains\" yet. The sandbox blocks what is not listed.",
		Failing:     example.PythonTool("tools/total.py").Replacing("return", "url = 'https://rates.example.com/eur'\n    return"),
		Passing:     example.PythonTool("tools/total.py"),
	})
)
