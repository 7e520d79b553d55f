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
	settings := must.items(list, document.Object)
	if len(settings) > 0 {
		r.onlyFirstParty(list, `"configSettings"`)
	}
	must.distinct(each(settings, "key"), "setting")
	for _, setting := range settings {
		must.fields(setting, document.String, "label", "description", "category", "envFallback")
		must.fields(setting, document.Bool, "editable")
		must.fields(setting, document.Number, "min", "max")
		if key := must.need(setting, "key", `"pageSize"`); must.is(key, document.String) {
			r.checkConfigKey(key)
		}
		if kind := must.need(setting, "type", `"number", "string", "boolean" or "json"`); must.oneOf(kind, "number", "string", "boolean", "json") {
			r.checkConfigValue(setting, kind.Text)
		}
		for _, name := range []*document.Value{setting.Get("key"), setting.Get("envFallback")} {
			if looksSecret(name.Str()) {
				r.under(ruleConfigSecret).fault(name.Place, `declare a secret under "credentials"`, "%s looks like a secret, and admins can read a setting's value", name.Describe())
			}
		}
	}
}

func (r *reader) checkConfigKey(key *document.Value) {
	must := r.under(ruleConfigInvalid)
	switch {
	case !madeOf(key.Text, alphanumeric) || !startsWith(key.Text, lowerCase):
		must.fault(key.Place, `write letters and digits, a small letter first, such as "pageSize"`, "the key %s is not flat camelCase", key.Describe())
	case len(key.Text) > maxConfigKey:
		must.fault(key.Place, "shorten it", "the key %s has %d characters, and the limit is %d", key.Describe(), len(key.Text), maxConfigKey)
	case slices.Contains(hostConfigKeys, key.Text) && r.pkg.Trust == FirstParty:
		must.fault(key.Place, "start it with the package's name", "the key %s is one of the host's own settings", key.Describe())
	}
}

func (r *reader) checkConfigValue(setting *document.Value, kind string) {
	must, should := r.under(ruleConfigInvalid), r.under(ruleManifestDoubtful)
	value, least, most := setting.Get("default"), setting.Get("min"), setting.Get("max")
	if wanted, typed := map[string]document.Kind{"number": document.Number, "string": document.String, "boolean": document.Bool}[kind]; typed {
		must.is(must.need(setting, "default", wanted.String()), wanted)
	} else if fallback := setting.Get("envFallback"); fallback.Str() != "" {
		r.under(ruleConfigJSONFallback).fault(fallback.Place, `remove "envFallback", or use another type`, "a json setting cannot rely on the environment variable %s", fallback.Describe())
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
				should.fault(bound.KeyPlace, "remove it", "%s counts only in a number setting", nameOf(bound))
			}
		}
	case below(most, least):
		must.fault(least.Place, "keep min <= default <= max", `"min" is %s, above the "max" of %s`, least.Describe(), most.Describe())
	case below(value, least):
		must.fault(value.Place, "keep min <= default <= max", `the default %s is below the "min" of %s`, value.Describe(), least.Describe())
	case below(most, value):
		must.fault(value.Place, "keep min <= default <= max", `the default %s is above the "max" of %s`, value.Describe(), most.Describe())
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
