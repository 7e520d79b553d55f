/** One firing of a timer. */
export interface Appointment {
  /** Decides the order. It counts from the start of the turn, so that slow code cannot swap two timers. */
  rank: number;
  /** Breaks a tie. */
  serial: number;
}

const precedes = (a: Appointment, b: Appointment): boolean => (a.rank - b.rank || a.serial - b.serial) < 0;

/** A binary heap, with the earliest appointment first. */
export class TimerQueue<Item extends Appointment> {
  private items: Item[] = [];

  get first(): Item | undefined {
    return this.items[0];
  }

  add(item: Item): void {
    const { items } = this;
    let at = items.length;
    for (; at > 0 && precedes(item, items[(at - 1) >> 1]); at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  removeFirst(): void {
    const { items } = this;
    const last = items.pop();
    if (!last || items.length === 0) return;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && precedes(items[child + 1], items[child])) child++;
      if (precedes(last, items[child])) break;
      items[at] = items[child];
    }
    items[at] = last;
  }
}
