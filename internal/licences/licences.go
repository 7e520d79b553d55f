// Package licences gathers the licence texts that travel with a release, a module and portable source.
package licences

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/compiler/wasm"
	"neuralis/internal/diag"
)

// Section is the name of the custom section that holds a module's licences.
const Section = "licenses"

// rule is the line before each text's title.
var rule = "\n" + strings.Repeat("=", 80) + "\n"

// Texts are licence texts by title, such as "zod@4.6.7: LICENSE".
type Texts map[string]string

// Join returns the texts of all the sets.
func Join(sets ...Texts) Texts {
	all := Texts{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

// Format returns one plain text about a subject, such as "This module". A checkout's BOM and line ends make no difference.
func (t Texts) Format(subject string) []byte {
	out := bytes.NewBufferString(subject + " contains the works below, each under its own licence.\n")
	for _, title := range slices.Sorted(maps.Keys(t)) {
		text := strings.ReplaceAll(strings.TrimPrefix(t[title], diag.BOM), "\r\n", "\n")
		// Parse would take a rule within a text for the start of the next.
		text = strings.ReplaceAll("\n"+strings.TrimSpace(text)+"\n", rule, strings.ReplaceAll(rule, "=", "-"))
		fmt.Fprintf(out, "%s%s\n%s", rule, diag.Printable(title), text)
	}
	return out.Bytes()
}

// Parse is the reverse of Format.
func Parse(formatted string) Texts {
	texts := Texts{}
	for _, part := range strings.Split(strings.ReplaceAll(formatted, "\r\n", "\n"), rule)[1:] {
		title, text, _ := strings.Cut(part, "\n")
		texts[title] = strings.TrimSpace(text)
	}
	return texts
}

// Embed returns the module with the texts in its Section, in place of any that it had. Like append, it may use spare capacity.
func (t Texts) Embed(module []byte) []byte {
	return wasm.WithCustomSection(module, Section, t.Format("This module"))
}
