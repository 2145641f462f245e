/** What runs in a slot. */
export interface Work {
  /** Whether it only waits for its client, as a stream or a slow upload does. */
  waitsForClient(): boolean;
  /** Whether its client has given up on the answer. */
  isAbandoned(): boolean;
}

/** One running request. It is its own list node, so that starting it allocates nothing else. */
export class Slot {
  hasEnded = false;
  list: SlotList | undefined = undefined;
  previous: Slot | undefined = undefined;
  next: Slot | undefined = undefined;

  constructor(
    readonly work: Work,
    readonly startMs: number,
    /** How many were running when it started, itself included. */
    readonly inFlightAtStart: number,
    /** `InFlight.departures` at that time. */
    readonly departuresAtStart: number,
  ) {}
}

/** Slots in the order of their start. A slot is in one list at most. */
export class SlotList {
  first: Slot | undefined = undefined;
  last: Slot | undefined = undefined;
  size = 0;

  append(slot: Slot): void {
    slot.list = this;
    slot.previous = this.last;
    if (this.last === undefined) this.first = slot;
    else this.last.next = slot;
    this.last = slot;
    this.size++;
  }

  remove(slot: Slot): void {
    const { previous, next } = slot;
    if (previous === undefined) this.first = next;
    else previous.next = next;
    if (next === undefined) this.last = previous;
    else next.previous = previous;
    slot.list = slot.previous = slot.next = undefined;
    this.size--;
  }
}
