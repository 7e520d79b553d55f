declare const self: { queueMicrotask(callback: () => void): void };

function runsAtOnce(enqueue: (callback: () => void) => void): boolean {
  let ran = false;
  enqueue(() => (ran = true));
  return ran;
}

/** That of extism-js calls its callback at once. */
export const queueMicrotask: (callback: () => void) => void = runsAtOnce(self.queueMicrotask)
  ? (callback) => void Promise.resolve().then(callback)
  : self.queueMicrotask;
