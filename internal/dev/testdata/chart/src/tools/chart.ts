export default function chart(args: { mode?: string; repeat?: number; values?: number[] }) {
  for (let i = 0; i < (args.repeat ?? 1); i++) console.log("<b>drawing</b>");
  if (args.mode === "throw") throw new Error("no ink");
  if (args.mode === "stamp") return { content: [], structuredContent: { day: new Date().toDateString(), dice: Math.random(), fixed: 7 } };
  const bars = (args.values ?? []).map((value, i) => `<rect x="${10 + 40 * i}" y="${100 - value}" width="30" height="${value}" fill="teal"/>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100">${bars.join("")}</svg>`;
  return { content: [{ type: "text", text: "<i>A chart</i>" }, { type: "image", mimeType: "image/svg+xml", data: btoa(svg) }], structuredContent: args };
}
