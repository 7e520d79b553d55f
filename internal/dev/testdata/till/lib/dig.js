import { parse } from "yaml";

export const dig = (depth) => parse(`${"[".repeat(depth)}*missing${"]".repeat(depth)}`);
