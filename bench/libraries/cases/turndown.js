// HTML to Markdown
import Turndown from "turndown";

export default async function () {
  return new Turndown().turndown("<h2>Tides</h2><ul><li><em>low</em> at 6</li></ul>");
}
