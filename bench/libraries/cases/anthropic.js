// Create a message
import Anthropic from "@anthropic-ai/sdk";

export default async function () {
  const client = new Anthropic({ apiKey: "key", baseURL: "https://api.example.test" });
  return (await client.messages.create({ model: "any", max_tokens: 9, messages: [{ role: "user", content: "Hi" }] })).content;
}
