// Report what is invalid
import * as v from "valibot";

export default async function () {
  return v.safeParse(v.object({ site: v.pipe(v.string(), v.url()) }), { site: "a" }).issues.map((issue) => issue.message);
}
