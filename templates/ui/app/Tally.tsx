import { type ReactNode, useEffect, useState } from "react";

/** Calls src/routes/tally.ts, and returns the count. */
async function callTally(method: "GET" | "POST", projectId: string): Promise<number> {
  // The host answers 400 to a request that names no project.
  const response = await fetch("/api/packages/my-package/tally", { method, headers: { "x-project-id": projectId } });
  if (!response.ok) throw new Error(`the route answered ${response.status}`);
  const { count } = (await response.json()) as { count: number };
  return count;
}

function caption(projectId: string | null, count?: number): string {
  if (!projectId) return "Open a project to count.";
  if (count === undefined) return "Loading…";
  return count === 0 ? "Nothing counted yet" : "Counted so far";
}

export function Tally({ hidden, projectId }: NeuralisWidgetProps & { projectId: string | null }): ReactNode {
  const [count, setCount] = useState<number | undefined>(undefined);
  const [error, setError] = useState("");

  async function send(method: "GET" | "POST"): Promise<void> {
    if (!projectId) return;
    try {
      setCount(await callTally(method, projectId));
      setError("");
    } catch (cause) {
      setError(`That did not work: ${(cause as Error).message}.`);
    }
  }
  useEffect(() => void send("GET"), [projectId]);

  const mustReload = error !== "" && count === undefined;
  return (
    <section className="tally" hidden={hidden}>
      <output aria-label="Count">{count ?? "–"}</output>
      <p role={error ? "alert" : undefined}>{error || caption(projectId, count)}</p>
      <button type="button" disabled={!projectId} onClick={() => void send(mustReload ? "GET" : "POST")}>
        {mustReload ? "Try again" : "Add one"}
      </button>
    </section>
  );
}
