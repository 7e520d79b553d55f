// https://nodejs.org/api/webstreams.html

export * from "../streams.ts";
