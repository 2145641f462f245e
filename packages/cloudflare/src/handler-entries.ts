/** Whether this is a module's top level. Workers tell that only by refusing a timer there. */
function isStartingUp(): boolean {
  try {
    // eslint-disable-next-line no-restricted-globals -- The platform's timers hide the refusal.
    clearTimeout(setTimeout(() => undefined));
    return false;
  } catch {
    return true;
  }
}

/** What limiters that were made inside handlers have put in a set. A handler may make one for each request, and never close it. */
export class HandlerEntries<Entry> {
  private readonly entries = new Set<Entry>();

  /** Only the latest `most` stay in `owner`. */
  constructor(
    private readonly owner: Set<Entry>,
    private readonly most: number,
  ) {}

  note(entry: Entry): void {
    if (!isStartingUp() && this.entries.add(entry).size > this.most)
      this.drop(this.entries.values().next().value!);
  }

  /** Leaves an entry of the top level where it is. */
  drop(entry: Entry): void {
    if (this.entries.delete(entry)) this.owner.delete(entry);
  }
}
