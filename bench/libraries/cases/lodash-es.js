// Debounce and group
import { debounce, groupBy } from "lodash-es";

export default async function () {
  const last = await new Promise((resolve) => [1, 2, 3].forEach(debounce(resolve, 5)));
  return [last, groupBy(["ant", "bee", "asp"], 0)];
}
