// Prints Node's answer to one case. fetch is answered from mocks.json, with the content type that a real server would send.
import { readFileSync } from "node:fs";

const mocks = JSON.parse(readFileSync(new URL("mocks.json", import.meta.url)));

globalThis.fetch = async (input, init) => {
  const request = new Request(input, init);
  const mock = mocks.find(({ method, url }) => method === request.method && url === new URL(request.url).href);
  if (!mock) return new Response(null, { status: 502 });
  return typeof mock.body === "string" ? new Response(mock.body, mock) : Response.json(mock.body, mock);
};

const { default: answer } = await import(`./cases/${process.argv[2]}`);
process.stdout.write(JSON.stringify(await answer()));
