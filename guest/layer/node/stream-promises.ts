// https://nodejs.org/api/stream.html#streams-promises-api

import { promises } from "./stream.ts";

export const pipeline: typeof promises.pipeline = promises.pipeline;
export const finished: typeof promises.finished = promises.finished;
