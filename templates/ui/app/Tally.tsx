import { type ReactNode, useEffect, useState } from "react";

/** Calls src/routes/tally.ts, and gives the text to show. */
async function callTally(method: "GET" | "POST"): Promise<string> {
  const response = await fetch("/api/packages/my-package/tally", { method });
  if (!response.ok) throw new Error(`the route answered ${response.status}`);
  const { count } = (await response.json()) as { count: number };
  return String(count);
}

export function Tally({ hidden }: NeuralisWidgetProps): ReactNode {
  const [text, setText] = useState("…");
  const show = (method: "GET" | "POST"): void => void callTally(method).catch(String).then(setText);
  useEffect(() => show("GET"), []);
  return (
    <section className="tally" hidden={hidden}>
      <output>{text}</output>
      <button type="button" onClick={() => show("POST")}>
        Add one
      </button>
    </section>
  );
}
