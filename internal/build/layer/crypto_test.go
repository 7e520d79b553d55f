package layer

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
)

func TestReachOfCryptography(t *testing.T) {
	const signatures, ciphers = "node:crypto's signatures", "node:crypto's ciphers"
	for source, want := range map[string]string{
		`import { createHmac } from "node:crypto"; createHmac(); crypto.subtle.sign("HMAC"); jwt.verify(Math.sign(1))`: "",
		`import c from "crypto"; c.subtle.sign(); const { subtle } = c; subtle.verify()`:                               "",
		`x.createSign(); x.createCipheriv("AES-GCM")`:                                                                  "",
		`crypto.subtle.sign("RSA-PSS"); crypto.subtle.encrypt({ name: "aes-gcm" })`:                                    "RSASSA-PKCS1-v1_5 AES-GCM",
		`import { createDecipheriv } from "node:crypto"; createDecipheriv()`:                                           ciphers,
		`import { sign as make } from "node:crypto"; make()`:                                                           signatures,
		`import c from "node:crypto"; c["verify"]()`:                                                                   signatures,
		`const c = interop(require("crypto")); c.default.verify()`:                                                     signatures,
		`let c; c = require("crypto"); const { sign } = c; sign()`:                                                     signatures,
		`export async function f() { (await import("node:crypto")).sign() }`:                                           signatures,
	} {
		options := bundler.GuestOptions(t.TempDir())
		options.Stdin, options.Plugins = &api.StdinOptions{Contents: source, ResolveDir: options.AbsWorkingDir}, []api.Plugin{Plugin()}
		script := api.Build(options).OutputFiles[0].Contents
		if got := strings.Join(table(cryptoFeatures).reachedBy(t.Context(), script), " "); got != want {
			t.Errorf("%s reaches %q, want %q", source, got, want)
		}
	}
}
