import { type ReactNode, useEffect, useState } from "react";

/** Calls src/routes/tally.ts, and gives the text to show. */
async function callTally(method: "GET" | "POST", projectId: string): Promise<string> {
  // The host answers 400 to a request that names no project.
  const response = await fetch("/api/packages/my-package/tally", { method, headers: { "x-project-id": projectId } });
  if (!response.ok) throw new Error(`the route answered ${response.status}`);
  const { count } = (await response.json()) as { count: number };
  return String(count);
}

export function Tally({ hidden, projectId }: NeuralisWidgetProps & { projectId: string | null }): ReactNode {
  const [text, setText] = useState("…");
  const show = (method: "GET" | "POST"): void => {
    if (projectId) void callTally(method, projectId).catch(String).then(setText);
  };
  useEffect(() => show("GET"), [projectId]);
  return (
    <section className="tally" hidden={hidden}>
      <output>{text}</output>
      <button type="button" onClick={() => show("POST")}>
        Add one
      </button>
    </section>
  );
}
