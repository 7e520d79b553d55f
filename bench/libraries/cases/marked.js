// Markdown to HTML
import { marked } from "marked";

export default async function () {
  return marked.parse("## Tides\n\n- *low* at 6");
}
