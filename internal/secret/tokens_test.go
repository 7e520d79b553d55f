package secret

import (
	"strings"
	"testing"
)

func madeUp(length int) string { return strings.Repeat("q7Rk2Zp9", length)[:length] }

func TestFindTokens(t *testing.T) {
	for token, kind := range map[string]string{
		"ghp_" + madeUp(36):                            "a GitHub token",
		"github_pat_" + madeUp(22) + "_" + madeUp(59):  "a GitHub token",
		"AKIA" + strings.ToUpper(madeUp(16)):           "an AWS access key",
		"xoxb-" + "1234-5678-" + madeUp(24):            "a Slack token",
		"sk_live_" + madeUp(24):                        "a Stripe key",
		"sk-ant-" + "api03-" + madeUp(95):              "an Anthropic key",
		"sk-proj-" + madeUp(48) + "-npm_" + madeUp(36): "an OpenAI key",
	} {
		for _, before := range []string{"", `é = "`, "Bearer%20", `a\n`, "https://user:"} {
			text := before + token + `"`
			spans := FindTokens(text)
			if len(spans) != 1 || text[spans[0].Start:spans[0].End] != token || spans[0].Kind != kind {
				t.Errorf("%s: got %v", text, spans)
			}
		}
	}
}

func TestFindTokensSkipsLookalikes(t *testing.T) {
	for _, text := range []string{
		"ghp_" + strings.Repeat("x", 36), "ghp_short", "AKIA" + "IOSFODNN7EXAMPLE", "xoxb-your-token-goes-here-please",
		"glpat-" + "put-the-token-here-before-use", "pk_live_" + madeUp(24), "sk_test_" + madeUp(24), "task-proj-" + madeUp(48),
		"npm_package_config_some_long_name_of_a_setting", "iVBOR/AKIA" + strings.ToUpper(madeUp(16)) + "+" + madeUp(80),
	} {
		if spans := FindTokens(text); len(spans) != 0 {
			t.Errorf("%s: got %v", text, spans)
		}
	}
}

func TestMaskTokens(t *testing.T) {
	got := MaskTokens("a ghp_" + madeUp(36) + ", npm_" + madeUp(36))
	if want := "a ghp_" + strings.Repeat("*", 36) + ", npm_" + strings.Repeat("*", 36); got != want {
		t.Errorf("got %s", got)
	}
}
