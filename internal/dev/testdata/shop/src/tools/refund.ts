export default function refund(args: { mode?: string }) {
  if (args.mode === "throw") throw new Error("no money ".repeat(600));
  return { content: [{ type: "text", text: args.mode === "huge" ? "many words ".repeat(550_000) : `got ${JSON.stringify(args)}` }] };
}
