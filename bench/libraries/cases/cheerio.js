// Select from HTML
import { load } from "cheerio";

export default async function () {
  return load("<ul><li>a<li class=x>b &amp; c</ul>")("li.x").text();
}
