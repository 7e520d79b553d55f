import { RelativeTimeFormat } from "../relative-time-format.ts";
import { provide } from "./namespace.ts";

provide("RelativeTimeFormat", RelativeTimeFormat);
