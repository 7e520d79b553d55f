// Create a customer, and sign a webhook
import Stripe from "stripe";

export default async function () {
  const stripe = new Stripe("sk_test_1", { host: "api.example.test", httpClient: Stripe.createFetchHttpClient() });
  const signing = { payload: "{}", secret: "whsec_1", timestamp: 1, cryptoProvider: Stripe.createSubtleCryptoProvider() };
  return [(await stripe.customers.create({ name: "Ada" })).id, await stripe.webhooks.generateTestHeaderStringAsync(signing)];
}
