import { ListFormat } from "../list-format.ts";
import { provide } from "./namespace.ts";

provide("ListFormat", ListFormat);
