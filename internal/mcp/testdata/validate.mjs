// Holds a server's output, on standard input, to the schemas of both generations of the official SDK.
// The id of each response starts with the name of its result's type.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { specTypeSchemas } from "@modelcontextprotocol/client";
import * as older from "@modelcontextprotocol/sdk/types.js";

function hold(type, value) {
  for (const schema of [specTypeSchemas[type], older[`${type}Schema`]]) {
    const { issues } = schema["~standard"].validate(value);
    assert.equal(issues, undefined, `not a ${type}: ${JSON.stringify(value)}\n${JSON.stringify(issues)}`);
  }
}

for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const message = JSON.parse(line);
  hold("JSONRPCMessage", message);
  if (message.method) hold("ServerNotification", message);
  else if (!message.id.startsWith("Error")) hold(message.id.split(" ")[0], message.result);
}
