export { AbortController, AbortSignal } from "../../web/events/abort.ts";
