package kernel

import (
	"slices"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const maxConfigKey = 64

// hostConfigKeys are the host's own settings, as its public source declares them.
var hostConfigKeys = []string{
	"auditLogMaxBytes", "dataCheckpointKeep", "disabledBuiltinPackages", "inviteLinkTtlHours", "logLevel", "maxProjects",
	"mcpHttpBodyMaxKb", "notificationsMaxRowsPerUser", "notificationsRetentionDays", "packageInstallTimeoutMs", "packageRegistryUrl",
	"packageUploadMaxMb", "passwordHashQueueMax", "passwordHashTimeoutMs", "passwordHashWorkerIdleMs", "passwordHashWorkers",
	"perfEventLoopLagWarnMs", "perfProcessCpuWarnPercent", "perfSampleIntervalMs", "presenceActiveWindowMs",
	"presenceSignalCooldownMs", "routeConsoleLogLevel", "routeLogLevel", "routeLogMaxAgeDays", "routeLogMaxBytes",
	"routeLogMaxFiles", "routeSlowMs", "sessionMaxAgeSeconds", "sourcePackageInlineMaxKb", "sourcePackageScanMaxFiles",
	"sseHeartbeatMs", "webhookRateLimitPerMinute",
}

func (r *reader) readConfigSettings(list *document.Value) {
	must := r.under(ruleConfigInvalid)
	settings := must.Items(list, document.Object)
	if len(settings) > 0 {
		r.onlyFirstParty(list, `"configSettings"`)
	}
	must.Distinct(document.Each(settings, "key"), "setting")
	for _, setting := range settings {
		must.Fields(setting, document.String, "label", "description", "category", "envFallback")
		must.Fields(setting, document.Bool, "editable")
		must.Fields(setting, document.Number, "min", "max")
		if key := must.Need(setting, "key", `"pageSize"`); must.Is(key, document.String) {
			r.checkConfigKey(key)
		}
		if kind := must.Need(setting, "type", `"number", "string", "boolean" or "json"`); must.OneOf(kind, "number", "string", "boolean", "json") {
			r.checkConfigValue(setting, kind.Text)
		}
		for _, name := range []*document.Value{setting.Get("key"), setting.Get("envFallback")} {
			if looksSecret(name.Str()) {
				r.under(ruleConfigSecret).Fault(name.Place, `declare a secret under "credentials"`, "%s looks like a secret, and admins can read a setting's value", name.Describe())
			}
		}
	}
}

func (r *reader) checkConfigKey(key *document.Value) {
	must := r.under(ruleConfigInvalid)
	switch {
	case !madeOf(key.Text, alphanumeric) || !startsWith(key.Text, lowerCase):
		must.Fault(key.Place, `write letters and digits, a small letter first, such as "pageSize"`, "the key %s is not flat camelCase", key.Describe())
	case len(key.Text) > maxConfigKey:
		must.Fault(key.Place, "shorten it", "the key %s has %d characters, and the limit is %d", key.Describe(), len(key.Text), maxConfigKey)
	case slices.Contains(hostConfigKeys, key.Text) && r.pkg.Trust == FirstParty:
		must.Fault(key.Place, "start it with the package's name", "the key %s is one of the host's own settings", key.Describe())
	}
}

func (r *reader) checkConfigValue(setting *document.Value, kind string) {
	must, should := r.under(ruleConfigInvalid), r.under(ruleManifestDoubtful)
	value, least, most := setting.Get("default"), setting.Get("min"), setting.Get("max")
	if wanted, typed := map[string]document.Kind{"number": document.Number, "string": document.String, "boolean": document.Bool}[kind]; typed {
		must.Is(must.Need(setting, "default", wanted.String()), wanted)
	} else if fallback := setting.Get("envFallback"); fallback.Str() != "" {
		r.under(ruleConfigJSONFallback).Fault(fallback.Place, `remove "envFallback", or use another type`, "a json setting cannot rely on the environment variable %s", fallback.Describe())
	}
	below := func(a, b *document.Value) bool {
		first, _ := a.Float()
		second, _ := b.Float()
		return a.Is(document.Number) && b.Is(document.Number) && first < second
	}
	switch {
	case kind != "number":
		for _, bound := range []*document.Value{least, most} {
			if bound.Is(document.Number) {
				should.Fault(bound.KeyPlace, "remove it", "%s counts only in a number setting", document.Label(bound))
			}
		}
	case below(most, least):
		must.Fault(least.Place, "keep min <= default <= max", `"min" is %s, above the "max" of %s`, least.Describe(), most.Describe())
	case below(value, least):
		must.Fault(value.Place, "keep min <= default <= max", `the default %s is below the "min" of %s`, value.Describe(), least.Describe())
	case below(most, value):
		must.Fault(value.Place, "keep min <= default <= max", `the default %s is above the "max" of %s`, value.Describe(), most.Describe())
	}
}

var secretWords = []string{
	"secret", "secrets", "password", "passwd", "passphrase", "token", "credential", "credentials",
	"apikey", "api key", "private key", "access key", "signing key", "encryption key",
}

// looksSecret goes by whole words, so that maxTokens and sortKey pass.
func looksSecret(name string) bool {
	var words strings.Builder
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && !unicode.IsUpper(previous) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(c))
		previous = c
	}
	spaced := " " + replaceOthers(words.String(), lowerCase, " ") + " "
	return slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(spaced, " "+word+" ") })
}

var (
	ruleConfigInvalid = diag.Define(diag.Rule{
		ID: "config/invalid", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A platform setting is malformed",
		Explanation: "Each has a camelCase key of its own, a type, and a default of that type within its min and max.",
		Failing:     example.Setting(`"key": "pageSize", "type": "number", "default": "10"`),
		Passing:     example.Setting(`"key": "pageSize", "type": "number", "default": 10`),
	})
	ruleConfigSecret = diag.Define(diag.Rule{
		ID: "config/secret", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A platform setting looks like a secret",
		Explanation: "A setting's value, even one from the environment, is shown to admins. A credential's is encrypted.",
		Failing:     example.Setting(`"key": "apiKey", "type": "string", "default": ""`),
		Passing:     example.Manifest(`"credentials": [{"id": "DEMO_API_KEY", "label": "API key"}]`),
	})
	ruleConfigJSONFallback = diag.Define(diag.Rule{
		ID: "config/json-fallback", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A json setting has an envFallback",
		Explanation: "An environment variable is text, and the host warns of one that stands in for a structured value.",
		Failing:     example.Setting(`"key": "layout", "type": "json", "default": {}, "envFallback": "DEMO_LAYOUT"`),
		Passing:     example.Setting(`"key": "layout", "type": "json", "default": {}`),
	})
)
