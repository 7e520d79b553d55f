import assert from "node:assert/strict";
import { beforeEach, callRoute, callTool, describe, sentRequests, test } from "neuralis:test";

const sentHeader = (name: string): string[] => sentRequests().map(({ headers }) => headers[name]);

describe("in an outage", { scenario: "outage" }, () => {
  test("a refund is tried three times, with pauses", async () => {
    const started = Date.now();
    const result = await callTool("charge_refund", { charge: "ch_2" });
    assert.match(result.content[0].text ?? "", /not answering/);
    assert.equal(sentRequests().length, 3);
    assert.ok(Date.now() - started >= 1000);
  });

  test("retries share an idempotency key, and another refund has its own", async () => {
    await callTool("charge_refund", { charge: "ch_2" });
    assert.equal(new Set(sentHeader("idempotency-key")).size, 1);
    await callTool("charge_refund", { charge: "ch_2" });
    assert.equal(new Set(sentHeader("idempotency-key")).size, 2);
  });
});

describe("a new key", () => {
  beforeEach(async () => {
    assert.equal((await callRoute("PUT", "secrets/STRIPE_KEY", { value: "rk_test_new" })).status, 200);
  });

  test("is used from then on", async () => {
    await callTool("charge_refund", { charge: "ch_1" });
    assert.deepEqual(sentHeader("authorization"), ["Bearer rk_test_new"]);
  });

  test("serves no other project", async () => {
    await callTool("charge_refund", { charge: "ch_1" }, { projectId: "other" });
    assert.deepEqual(sentHeader("authorization"), ["Bearer rk_test_example"]);
  });

  test("can be removed", async () => {
    assert.equal((await callRoute("DELETE", "secrets/STRIPE_KEY")).status, 200);
    assert.equal((await callTool("charge_list", { customer: "cus_1" })).isError, true);
    assert.deepEqual(sentRequests(), []);
  });
});

test("one who may refund cannot set the key", { session: { features: ["refunds.write"] } }, async () => {
  assert.equal((await callRoute("PUT", "secrets/STRIPE_KEY", { value: "rk_test_new" })).status, 403);
});
