// Package secret recognises what must not be shown or shipped: tokens of well-known shapes, and private files.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Span is a token in a text. Start and End count bytes.
type Span struct {
	Start, End int
	Prefix     int    // the length of the part that all tokens of its kind share, such as "ghp_"
	Kind       string // such as "a GitHub token"
}

// A shape is one issuer's form of token. Each has a fixed prefix, since a guess from randomness alone would flag hashes and ids.
// Keys that are meant to be published, such as Stripe's pk_ and Google's AIza, are left out.
type shape struct {
	kind, prefix string
	rest         *regexp.Regexp
}

var shapes = sync.OnceValue(func() (all []shape) {
	add := func(kind, rest string, prefixes ...string) {
		compiled := regexp.MustCompile(`^(?:` + rest + `)`)
		for _, prefix := range prefixes {
			all = append(all, shape{kind, prefix, compiled})
		}
	}
	add("a GitHub token", `[A-Za-z0-9]{36,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_")
	add("a GitHub token", `[A-Za-z0-9]{22}_[A-Za-z0-9]{50,}`, "github_pat_")
	add("a GitLab token", `[\w-]{20,}(?:\.\w{2}\.\w{9})?`, "glpat-", "gldt-", "glrt-")
	add("an npm token", `[A-Za-z0-9]{36}\b`, "npm_")
	add("a PyPI token", `AgE[\w-]{50,}`, "pypi-")
	add("an AWS access key", `[A-Z0-9]{16}\b`, "AKIA", "ASIA")
	add("a Google client secret", `[\w-]{28,}`, "GOCSPX-")
	add("a Google access token", `[\w.-]{50,}`, "ya29.")
	add("a Slack token", `\d+-[A-Za-z0-9-]{20,}`, "xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-")
	add("a Slack webhook", `T[A-Z0-9]{8,}/B[A-Z0-9]{8,}/[A-Za-z0-9]{24,}`, "hooks.slack.com/services/")
	add("a Discord webhook", `\d{17,}/[\w-]{60,}`, "discord.com/api/webhooks/")
	add("a Stripe key", `[A-Za-z0-9]{24,}`, "sk_live_", "rk_live_")
	add("an Anthropic key", `[a-z]+\d\d-[\w-]{40,}`, "sk-ant-")
	add("an OpenAI key", `[\w-]{40,}`, "sk-proj-", "sk-svcacct-", "sk-admin-")
	add("an OpenAI key", `[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}`, "sk-")
	add("an OpenRouter key", `[0-9a-f]{64}`, "sk-or-v1-")
	add("a Groq key", `[A-Za-z0-9]{52}\b`, "gsk_")
	add("a Hugging Face token", `[A-Za-z0-9]{34}\b`, "hf_")
	add("a SendGrid key", `[\w-]{22}\.[\w-]{43}`, "SG.")
	add("a Shopify token", `[0-9a-fA-F]{32}`, "shpat_", "shpca_", "shppa_", "shpss_")
	add("a DigitalOcean token", `[0-9a-f]{64}`, "dop_v1_", "doo_v1_", "dor_v1_")
	add("a Linear key", `[A-Za-z0-9]{40}\b`, "lin_api_")
	add("a Notion token", `\d{11}[A-Za-z0-9]{35}\b`, "ntn_")
	add("an Atlassian token", `[\w=-]{100,}`, "ATATT3")
	add("a Supabase key", `[\w-]{30,}`, "sb_secret_")
	add("a Docker token", `[\w-]{27,}`, "dckr_pat_")
	add("a Vault token", `[\w-]{80,}`, "hvs.")
	add("an age key", `[A-Z0-9]{58}`, "AGE-SECRET-KEY-1")
	return all
})

// placeholder matches what a manual writes in place of a token's random part.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i:example|placeholder|redacted|x{6})|your|YOUR|0{8}|^[a-z]+(?:[_-][a-z]+){2,}$|^[A-Z]+(?:[_-][A-Z]+){2,}$`)
})

// FindTokens returns the tokens of well-known shapes in a text, in order and without overlaps. It skips placeholders.
func FindTokens(text string) []Span {
	var spans []Span
	for _, shape := range shapes() {
		for at := 0; ; {
			i := strings.Index(text[at:], shape.prefix)
			if i < 0 {
				break
			}
			start := at + i
			at = start + len(shape.prefix)
			if continuesWord(text[:start]) {
				continue
			}
			rest := shape.rest.FindString(text[at:min(len(text), at+maxTokenLength)])
			if at += len(rest); rest != "" && !placeholder().MatchString(rest) && !isBase64Run(text[at:]) {
				spans = append(spans, Span{start, at, len(shape.prefix), shape.kind})
			}
		}
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	end := 0
	return slices.DeleteFunc(spans, func(span Span) bool {
		overlaps := span.Start < end
		end = max(end, span.End)
		return overlaps
	})
}

// maxTokenLength is in bytes. It keeps the search linear in a text that repeats a prefix.
const maxTokenLength = 2048

// continuesWord reports whether a text ends within a word. An escape such as \n or %20 ends one.
func continuesWord(before string) bool {
	n := len(before)
	if n == 0 || n >= 2 && before[n-2] == '\\' || n >= 3 && before[n-3] == '%' {
		return false
	}
	c := before[n-1]
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

var base64Run = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[+/][A-Za-z0-9+/]{60}`) })

// isBase64Run reports whether the text after a match shows it to be a chance part of encoded data, such as an inlined image.
func isBase64Run(after string) bool {
	return base64Run().MatchString(after[:min(len(after), 64)])
}

// MaskTokens replaces each token but its prefix with asterisks. The text keeps its length, so positions in it stay true.
func MaskTokens(text string) string {
	spans := FindTokens(text)
	if len(spans) == 0 {
		return text
	}
	masked := []byte(text)
	for _, span := range spans {
		for i := span.Start + span.Prefix; i < span.End; i++ {
			masked[i] = '*'
		}
	}
	return string(masked)
}
