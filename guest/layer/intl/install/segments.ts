import { Segmenter } from "../segmenter.ts";
import { provide } from "./namespace.ts";

provide("Segmenter", Segmenter);
