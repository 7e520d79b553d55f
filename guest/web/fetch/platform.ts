// What this folder builds on. In the runtime layer, guest/layer/fetch/platform.ts takes this file's place.

export { requestBytes } from "../../extism/http.ts";
export { URLSearchParams } from "../url/search-params.ts";
export { URL } from "../url/url.ts";
