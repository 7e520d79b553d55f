// extism-js does not check its stack, so on a host an overflow is a trap that no `catch` sees.
import type { Engine } from "../web/primitives.ts";

declare const __neuralisEngine: Engine | undefined;

/** Throws if the stack has overflowed since the last check, even where the code caught that. */
export function refuseOverflow(): void {
  const overflow = typeof __neuralisEngine === "object" ? __neuralisEngine.takeOverflow() : undefined;
  if (!overflow) return;
  const error = new RangeError(
    "Maximum call stack size exceeded. On a host this cannot be caught, and every later call of the package fails; limit the depth, or use a loop",
  );
  throw Object.assign(error, { stack: overflow.stack });
}
