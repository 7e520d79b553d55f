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
const digest = (bytes) => crypto.subtle.digest("SHA-256", bytes);
export default async () => {
  const data = new Uint8Array(%d).fill(7);
  %s
  return { content: [{ type: "text", text: Array.from(new Uint8Array(sum), (byte) => byte.toString(16).padStart(2, "0")).join("") }] };
};`

const (
	digestCode = `const sum = await digest(data);`
	hmacCode   = `const secret = await crypto.subtle.importKey("raw", key, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const sum = await crypto.subtle.sign("HMAC", secret, data);`
	// The first release has only digest, so its HMAC is two digests.
	hmacByDigestsCode = `const padded = (pad, rest) => {
    const all = new Uint8Array(64 + rest.length);
    all.set(key.map((byte) => byte ^ pad));
    all.set(rest, 64);
    return all;
  };
  const sum = await digest(padded(0x5c, new Uint8Array(await digest(padded(0x36, data)))));`
)

func (b *bench) hashes() {
	data := bytes.Repeat([]byte{7}, hashedBytes)
	digest := sha256.Sum256(data)
	keyed := hmac.New(sha256.New, bytes.Repeat([]byte{1}, 64))
	keyed.Write(data)
	build := func(binary, code string, want []byte) call {
		dir := b.withHandler(fmt.Sprintf(hashHandler, hashedBytes, code))
		b.output(dir, binary, "build")
		return b.toolCall(dir, "{}", hex.EncodeToString(want))
	}
	ours := b.inJSSDK(quickRuns, build(b.neuralis, digestCode, digest[:]), build(b.neuralis, hmacCode, keyed.Sum(nil)))
	first := b.inJSSDK(slowRuns, build(b.firstRelease, digestCode, digest[:]), build(b.firstRelease, hmacByDigestsCode, keyed.Sum(nil)))
	node := b.timedByNode(2, "hashes.mjs", strconv.Itoa(hashedBytes), strconv.Itoa(quickRuns))
	for i, name := range []string{"SHA-256", "HMAC-SHA-256"} {
		row := name + " of 2 MB, in js-sdk's worker"
		b.faster(row, ours[i], firstReleaseName, first[i], 50)
		b.within(row, ours[i], "Node's own", node[i], 0)
	}
}
