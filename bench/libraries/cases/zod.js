// Report what is invalid
import * as z from "zod";

export default async function () {
  return z.object({ to: z.email(), count: z.int().min(1) }).safeParse({ to: "a", count: 0 }).error.issues.map((issue) => issue.message);
}
