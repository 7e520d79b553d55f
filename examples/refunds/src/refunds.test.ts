import { beforeEach, callRoute, callTool, describe, expect, mockHttp, sentRequests, test } from "neuralis:test";

const sentHeader = (name: string): string[] => sentRequests().map(({ headers }) => headers[name]);

describe("in an outage", { scenario: "outage" }, () => {
  test("a refund is tried three times, with pauses", async () => {
    const started = Date.now();
    const result = await callTool("charge_refund", { charge: "ch_2" });
    expect(result.content[0].text).toContain("not answering");
    expect(sentRequests()).toHaveLength(3);
    expect(Date.now() - started).toBeGreaterThanOrEqual(1000);
  });

  test("retries share an idempotency key, and another refund has its own", async () => {
    await callTool("charge_refund", { charge: "ch_2" });
    expect(new Set(sentHeader("idempotency-key")).size).toBe(1);
    await callTool("charge_refund", { charge: "ch_2" });
    expect(new Set(sentHeader("idempotency-key")).size).toBe(2);
  });
});

test.each([400, 402, 404])("a refund that Stripe refuses with %d is not tried again", async (status) => {
  mockHttp({ method: "POST", url: "https://api.stripe.com/v1/refunds", status, body: { error: { message: "No such charge" } } });
  expect(await callTool("charge_refund", { charge: "ch_1" })).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("No such charge") }] });
  expect(sentRequests()).toHaveLength(1);
});

describe("a new key", () => {
  beforeEach(async () => {
    expect((await callRoute("PUT", "secrets/STRIPE_KEY", { value: "rk_test_new" })).status).toBe(200);
  });

  test("is used from then on", async () => {
    await callTool("charge_refund", { charge: "ch_1" });
    expect(sentHeader("authorization")).toEqual(["Bearer rk_test_new"]);
  });

  test("serves no other project", async () => {
    await callTool("charge_refund", { charge: "ch_1" }, { projectId: "other" });
    expect(sentHeader("authorization")).toEqual(["Bearer rk_test_example"]);
  });

  test("can be removed", async () => {
    expect((await callRoute("DELETE", "secrets/STRIPE_KEY")).status).toBe(200);
    expect((await callTool("charge_list", { customer: "cus_1" })).isError).toBe(true);
    expect(sentRequests()).toEqual([]);
  });
});

test("one who may refund cannot set the key", { session: { features: ["refunds.write"] } }, async () => {
  expect((await callRoute("PUT", "secrets/STRIPE_KEY", { value: "rk_test_new" })).status).toBe(403);
});
