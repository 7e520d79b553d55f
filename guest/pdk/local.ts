// What our own dispatchers set up, and a host's does not.
import type { Shared } from "../layer/shared.d.ts";
import type { Engine } from "../web/primitives.ts";
import { ask } from "./wire.ts";

declare const __neuralis: Shared;
declare const __neuralisEngine: Engine | undefined;

// A module from extism-js has no way to sleep, and must wait on the sandbox's clock.
__neuralis.sleep = (milliseconds) => void ask("sleep", { milliseconds });

// A guest cannot see that a redirect was followed, so the sandbox must watch for it.
__neuralis.forbidRedirect = (mode) => void ask("write_log", { level: "no-redirect", message: mode, data: undefined });

// extism-js does not check its stack, so on a host an overflow is a trap that no `catch` sees.
if (typeof __neuralisEngine === "object") {
  __neuralisEngine.forbidOverflow(
    "Maximum call stack size exceeded. On a host this cannot be caught, and every later call of the package fails; limit the depth, or use a loop",
  );
}
