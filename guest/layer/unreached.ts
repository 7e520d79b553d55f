// extism-js has this global in every module. A package has it only where its code names it, and that feature runs later.

delete (globalThis as { URLPattern?: unknown }).URLPattern;

export {};
