/** What runs in a slot. */
export interface Work {
  /** Whether it only waits for its client, as a stream or a slow upload does. */
  waitsForClient(): boolean;
}

/** One running request. It is its own list node, so that starting it allocates nothing else. */
export class Slot {
  list: SlotList | undefined = undefined;
  previous: Slot | undefined = undefined;
  next: Slot | undefined = undefined;

  constructor(
    readonly work: Work,
    readonly startMs: number,
    /** How many were running when it started: itself included, and those that are likely to be long left out. */
    readonly inFlightAtStart: number,
    /** How many had finished by then. */
    readonly finishedAtStart: number,
  ) {}
}

/** Slots in the order of their start. A slot is in one list at most. */
export class SlotList {
  first: Slot | undefined = undefined;
  last: Slot | undefined = undefined;
  size = 0;

  append(slot: Slot): void {
    this.insert(slot, this.last, undefined);
  }

  prepend(slot: Slot): void {
    this.insert(slot, undefined, this.first);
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

  private insert(slot: Slot, previous: Slot | undefined, next: Slot | undefined): void {
    slot.list = this;
    slot.previous = previous;
    slot.next = next;
    if (previous === undefined) this.first = slot;
    else previous.next = slot;
    if (next === undefined) this.last = slot;
    else next.previous = slot;
    this.size++;
  }
}
