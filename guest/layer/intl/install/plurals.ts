import { PluralRules } from "../plural-rules.ts";
import { provide } from "./namespace.ts";

provide("PluralRules", PluralRules);
