import type { ReactNode } from "react";
import { addStep, toggleStep, useSteps } from "./store";

function add(form: FormData): void {
  const title = String(form.get("title")).trim();
  if (title) addStep(title);
}

/** The list of steps, to tick off and add to. */
export function Checklist(): ReactNode {
  return (
    <div className="checklist">
      <ul className="checklist-steps">
        {useSteps().map((step) => (
          <li key={step.id}>
            <label>
              <input type="checkbox" checked={step.done} onChange={() => toggleStep(step.id)} />
              <span>{step.title}</span>
            </label>
          </li>
        ))}
      </ul>
      <form className="checklist-add" action={add}>
        <input name="title" aria-label="New step" placeholder="New step" autoComplete="off" required />
        <button>Add</button>
      </form>
    </div>
  );
}
