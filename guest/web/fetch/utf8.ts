// In the runtime layer, guest/layer/fetch/utf8.ts takes this file's place.

export { decodeUtf8, encodeUtf8 } from "../../extism/native.ts";
