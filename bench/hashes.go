package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
)

const hashedBytes = 2_000_000

const hashHandler = `const key = new Uint8Array(64).fill(1);
export default async () => {
  const data = new Uint8Array(%d).fill(7);
  %s
  return { content: [{ type: "text", text: Array.from(new Uint8Array(sum), (byte) => byte.toString(16).padStart(2, "0")).join("") }] };
};`

const (
	digestCode = `const sum = await crypto.subtle.digest("SHA-256", data);`
	hmacCode   = `const secret = await crypto.subtle.importKey("raw", key, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const sum = await crypto.subtle.sign("HMAC", secret, data);`
)

func (b *bench) hashes() {
	data := bytes.Repeat([]byte{7}, hashedBytes)
	digest := sha256.Sum256(data)
	keyed := hmac.New(sha256.New, bytes.Repeat([]byte{1}, 64))
	keyed.Write(data)
	build := func(code string, want []byte) call {
		dir := b.withHandler(fmt.Sprintf(hashHandler, hashedBytes, code))
		b.output(dir, b.neuralis, "build")
		return b.toolCall(dir, "{}", hex.EncodeToString(want))
	}
	ours := b.inJSSDK(quickRuns, build(digestCode, digest[:]), build(hmacCode, keyed.Sum(nil)))
	node := b.timedByNode(2, "hashes.mjs", strconv.Itoa(hashedBytes), strconv.Itoa(quickRuns))
	for i, name := range []string{"SHA-256", "HMAC-SHA-256"} {
		b.within(name+" of 2 MB, in js-sdk's worker", ours[i], "Node's own", node[i], 0)
	}
}
