// Limit a rate
import PQueue from "p-queue";

export default async function () {
  return new PQueue({ interval: 5, intervalCap: 2 }).addAll([1, 2, 3, 4, 5].map((number) => async () => number * 2));
}
