// https://nodejs.org/api/perf_hooks.html

export const performance: typeof globalThis.performance = globalThis.performance;
