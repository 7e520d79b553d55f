import { useSyncExternalStore } from "react";

export interface Step {
  readonly id: number;
  readonly title: string;
  readonly done: boolean;
}

let steps: readonly Step[] = [
  { id: 0, title: "Write the changelog", done: true },
  { id: 1, title: "Run the tests", done: true },
  { id: 2, title: "Tag the release", done: false },
  { id: 3, title: "Sign the archive", done: false },
];
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function replace(next: readonly Step[]): void {
  steps = next;
  listeners.forEach((listener) => listener());
}

/** Gives the steps, and renders the component again when they change. */
export function useSteps(): readonly Step[] {
  return useSyncExternalStore(subscribe, () => steps);
}

/** Appends a step that is not done. */
export function addStep(title: string): void {
  replace([...steps, { id: steps.length, title, done: false }]);
}

/** Marks a step as done, or as not done again. */
export function toggleStep(id: number): void {
  replace(steps.map((step) => (step.id === id ? { ...step, done: !step.done } : step)));
}
