package diag

import (
	"net/url"
	"slices"
	"strings"

	"neuralis/internal/secret"
)

type object = map[string]any

// sarifView gives a SARIF 2.1.0 log, with the rules that were broken and the fixes.
func (p Printer) sarifView(report Report) object {
	var ruleIDs []string
	rules, results := []object{}, []object{}
	for _, f := range report.Findings {
		if !slices.Contains(ruleIDs, f.Rule.ID) {
			ruleIDs = append(ruleIDs, f.Rule.ID)
			rules = append(rules, sarifRule(f.Rule))
		}
		results = append(results, p.sarifResult(f, slices.Index(ruleIDs, f.Rule.ID)))
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "neuralis", "version": p.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	}
}

func sarifRule(rule *Rule) object {
	return object{
		"id":                   rule.ID,
		"shortDescription":     object{"text": rule.Summary},
		"fullDescription":      object{"text": rule.Explanation},
		"help":                 object{"text": rule.Explanation, "markdown": rule.MarkdownBody()},
		"defaultConfiguration": object{"level": rule.Check.String()},
		"properties":           object{"basis": rule.Basis},
	}
}

func (p Printer) sarifResult(f Finding, ruleIndex int) object {
	artifact := object{"uri": (&url.URL{Path: p.fromRepository(f.Place.Path())}).String()}
	start, end := f.Place.Range()
	region := object{"startLine": start.Line, "startColumn": start.Column, "endLine": end.Line, "endColumn": end.Column}
	// In a SARIF message, [text](target) makes a link and braces a placeholder.
	plain := strings.NewReplacer("](", "] (", "{", "{{", "}", "}}")
	result := object{
		"ruleId":    f.Rule.ID,
		"ruleIndex": ruleIndex,
		"level":     f.Severity.String(),
		"message":   object{"text": plain.Replace(messageWithHint(f))},
		"locations": []object{{"physicalLocation": object{"artifactLocation": artifact, "region": region}}},
	}
	if len(f.Fix) > 0 && !slices.ContainsFunc(f.Fix, func(edit Edit) bool { return len(secret.FindTokens(edit.Text)) > 0 }) {
		var replacements []object
		for _, edit := range f.Fix {
			// Bytes, because a BOM has no line and column.
			replacements = append(replacements, object{
				"deletedRegion":   object{"byteOffset": edit.Start, "byteLength": edit.End - edit.Start},
				"insertedContent": object{"text": edit.Text, "binary": []byte(edit.Text)},
			})
		}
		result["fixes"] = []object{{"artifactChanges": []object{{"artifactLocation": artifact, "replacements": replacements}}}}
	}
	return result
}
