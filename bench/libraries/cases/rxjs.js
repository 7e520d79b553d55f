// Collect from an interval
import { firstValueFrom, interval, take, toArray } from "rxjs";

export default async function () {
  return firstValueFrom(interval(2).pipe(take(3), toArray()));
}
