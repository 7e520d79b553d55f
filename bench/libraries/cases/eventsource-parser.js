// Pipe a response into events
import { EventSourceParserStream } from "eventsource-parser/stream";

export default async function () {
  const { body } = await fetch("https://api.example.test/chat/completions", { method: "POST" });
  const events = [];
  for await (const event of body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())) events.push(event.data);
  return events;
}
