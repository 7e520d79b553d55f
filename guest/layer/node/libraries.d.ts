// The pinned packages that have no types. Each module states the types of what it takes from one.

declare module "events/events.js";
declare module "node-inspect-extracted/dist/inspect.js";
declare module "path-browserify/index.js";
declare module "readable-stream/lib/stream.js";
declare module "string_decoder/lib/string_decoder.js";
declare module "unenv/dist/runtime/node/*";

// The module as packages get it, which the files that add to it amend.
declare module "node:crypto";
