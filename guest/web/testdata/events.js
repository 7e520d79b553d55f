import { check } from "./harness.js";

const state = (event) => [event.type, event.bubbles, event.cancelable, event.composed, event.defaultPrevented, event.eventPhase, event.isTrusted];

/** Lets arrange add listeners, dispatches twice, and gives what they noted. */
function dispatched(arrange) {
  check(function dispatch() {
    const target = new (class extends EventTarget {})();
    const notes = [];
    arrange(target, (note) => () => notes.push(note), notes);
    for (const cancelable of [true, false]) notes.push(target.dispatchEvent(new Event("x", { cancelable })));
    return notes;
  });
}

dispatched((target, noting) => {
  const twice = noting("twice");
  for (const options of [undefined, false, {}, true]) target.addEventListener("x", twice, options);
  target.addEventListener("x", noting("once"), { once: true });
  target.addEventListener("x", { handleEvent: noting("object") });
  target.addEventListener("y", noting("other type"));
});
dispatched((target, noting) => {
  const removed = noting("removed");
  target.addEventListener("x", () => target.removeEventListener("x", removed));
  target.addEventListener("x", removed);
  target.addEventListener("x", (event) => event.preventDefault());
  target.addEventListener("x", (event) => event.stopImmediatePropagation());
  target.addEventListener("x", noting("stopped"));
});
dispatched((target, _, notes) => {
  target.addEventListener("x", function (event) {
    notes.push(state(event), this === target, event.target === target, event.currentTarget === target, event.composedPath().length);
  });
});
dispatched((target, noting) => {
  const controller = new AbortController();
  target.addEventListener("x", noting("until aborted"), { signal: controller.signal });
  target.addEventListener("x", noting("never"), { signal: AbortSignal.abort() });
  target.addEventListener("x", () => controller.abort());
});

check(() => state(new Event(1, { bubbles: 1, composed: true })));
check(() => new Event());
check(() => new EventTarget().dispatchEvent({ type: "x" }));
check(() => [new CustomEvent("x", { detail: 0 }).detail, new CustomEvent("x").detail]);
check(() => AbortSignal.abort().throwIfAborted());
check(function aborts() {
  const controller = new AbortController();
  const any = AbortSignal.any([new AbortController().signal, controller.signal]);
  const notes = [any.aborted];
  controller.signal.onabort = (event) => notes.push(event.type);
  controller.abort(null);
  controller.abort("again");
  return [notes, controller.signal.aborted, any.aborted];
});
check(function domException() {
  const error = new DOMException("gone", "NotFoundError");
  return [error.name, error.message, error.code, error instanceof Error, String(error), DOMException.ABORT_ERR];
});
check(() => [performance.now() <= performance.now(), performance.now() >= 0, Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60000]);

export async function finish() {
  const order = [];
  queueMicrotask(() => order.push("task"));
  order.push("now");
  await null;
  check(() => order);
}
