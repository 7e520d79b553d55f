// Serves one module in @extism/extism, in worker mode, to jssdk.go. Each line in either direction
// is one JSON message, whose bytes are in base64.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [sdkPath, modulePath, optionsPath, ...functionNames] = process.argv.slice(2);
const { createPlugin } = await import(pathToFileURL(sdkPath));
const { default: options } = await import(pathToFileURL(optionsPath));

const arenaPages = (8 << 20) / 65536;
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

function send(message, bytes = new Uint8Array()) {
  process.stdout.write(`${JSON.stringify({ ...message, bytes: Buffer.from(bytes).toString("base64") })}\n`);
}

async function receive() {
  const { value, done } = await lines.next();
  if (done) process.exit(0);
  const message = JSON.parse(value);
  return { ...message, bytes: message.bytes === null ? undefined : new Uint8Array(Buffer.from(message.bytes, "base64")) };
}

const forward = (name) => async (context, offset) => {
  send({ name }, context.read(offset).bytes());
  return context.store((await receive()).bytes ?? new Uint8Array());
};

const plugin = await createPlugin(
  { wasm: [{ data: readFileSync(modulePath) }] },
  {
    useWasi: true,
    runInWorker: true,
    memory: { maxPages: arenaPages },
    functions: { "extism:host/user": Object.fromEntries(functionNames.map((name) => [name, forward(name)])) },
    ...options,
  },
);

for (;;) {
  const { name, bytes, reset } = await receive();
  try {
    if (reset) {
      send((await plugin.reset()) ? {} : { error: "the plugin is busy" });
      continue;
    }
    send({}, (await plugin.call(name, bytes))?.bytes());
  } catch (error) {
    send({ error: String(error?.message ?? error) });
  }
}
