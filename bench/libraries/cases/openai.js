// Stream a chat, and upload a file
import OpenAI from "openai";

export default async function () {
  const client = new OpenAI({ apiKey: "key", baseURL: "https://api.example.test" });
  const words = [];
  for await (const chunk of await client.chat.completions.create({ model: "any", messages: [], stream: true })) words.push(chunk.choices[0].delta.content);
  return [words, (await client.files.create({ file: new File(["a"], "a.txt"), purpose: "batch" })).id];
}
