// The sandbox's globals, as the layer's own type check sees them.
// oxlint-disable no-var -- only a var is a member of globalThis

declare var AbortSignal: typeof import("../web/events/abort.ts").AbortSignal;
type AbortSignal = import("../web/events/abort.ts").AbortSignal;
declare var Buffer: typeof import("../web/buffer/buffer.ts").Buffer;
type Buffer = import("../web/buffer/buffer.ts").Buffer;
type EventTarget = import("../web/events/event-target.ts").EventTarget;
type Headers = import("../web/fetch/headers.ts").Headers;
declare var TextDecoder: typeof import("../web/encoding/text-decoder.ts").TextDecoder;
declare var TextEncoder: typeof import("../web/encoding/text-encoder.ts").TextEncoder;
declare var URL: typeof import("../web/url/url.ts").URL;
declare var URLSearchParams: typeof import("../web/url/search-params.ts").URLSearchParams;
declare var console: typeof import("../web/console/console.ts").console;
declare var crypto: typeof import("../web/crypto/crypto.ts").crypto;
declare var performance: typeof import("../web/performance.ts").performance;

declare function atob(base64: string): string;
declare function btoa(binary: string): string;
declare function queueMicrotask(callback: () => void): void;
