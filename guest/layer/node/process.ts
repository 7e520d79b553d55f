import * as members from "./internal/process.ts";

export * from "./internal/process.ts";

export const process: typeof members = { ...members };

export default process;
