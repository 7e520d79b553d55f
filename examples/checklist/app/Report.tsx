import type { ReactNode } from "react";
import type { Step } from "./store";

/** The steps as a Markdown task list, to paste into a chat. */
export default function Report({ steps }: { steps: readonly Step[] }): ReactNode {
  const lines = steps.map((step) => `- [${step.done ? "x" : " "}] ${step.title}`);
  return <pre className="checklist-report">{lines.join("\n")}</pre>;
}
