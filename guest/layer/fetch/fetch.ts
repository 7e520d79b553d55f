// extism-js has no Request, and only a sketch of the rest.

export { fetch } from "../../web/fetch/fetch.ts";
export { Headers } from "../../web/fetch/headers.ts";
export { Request } from "../../web/fetch/request.ts";
export { Response } from "../../web/fetch/response.ts";
