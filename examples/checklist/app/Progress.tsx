import { lazy, Suspense, useState, type ReactNode } from "react";
import { useSteps } from "./store";

// A chunk of its own, which the browser fetches at the first click.
const Report = lazy(() => import("./Report"));

/** How much of the checklist is done. */
export function Progress(): ReactNode {
  const steps = useSteps();
  const [reportOpen, setReportOpen] = useState(false);
  const done = steps.filter((step) => step.done).length;
  return (
    <div className="checklist">
      <p className="checklist-count">
        <strong>{done}</strong> of {steps.length} done
      </p>
      <progress value={done} max={steps.length} aria-label="Steps done" />
      <button aria-expanded={reportOpen} onClick={() => setReportOpen(!reportOpen)}>
        {reportOpen ? "Hide the report" : "Show as Markdown"}
      </button>
      <Suspense>{reportOpen && <Report steps={steps} />}</Suspense>
    </div>
  );
}
