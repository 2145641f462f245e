/** An estimate that is off by more than this did not merely drift. */
const STEP_MS = 25;

/** A store's time, as far as this process can tell. It follows the local clock until an answer contradicts that. */
export class StoreClock {
  /** Whether the store has told its time yet. */
  known = false;
  private aheadMs = 0;

  /** `beforeFirstChange` hears how far ahead the store's clock is, if the first answer shows that it differs. */
  constructor(
    private readonly localMs: () => number,
    private readonly beforeFirstChange?: (aheadMs: number) => void,
  ) {}

  nowMs(): number {
    return this.at(this.localMs());
  }

  /** The store's time at this time of the local clock. It errs early. */
  at(localMs: number): number {
    return Math.floor(localMs + this.aheadMs);
  }

  /** Makes a call to the store, and learns the time from its answer. */
  async follow<T extends { readonly nowMs: number }>(call: () => Promise<T>): Promise<T> {
    const sentMs = this.localMs();
    const answer = await call();
    this.observe(answer.nowMs, sentMs);
    return answer;
  }

  /**
   * The store read `storeMs`, rounded down, at some moment since the local time `sentMs`. For `waitedMs` of that time
   * this process was waiting for it.
   */
  observe(storeMs: number, sentMs: number, waitedMs: number = Infinity): void {
    const least = storeMs - this.localMs();
    const most = storeMs + 1 - sentMs;
    const isOff = this.aheadMs < least - STEP_MS || this.aheadMs > most;
    // A reply lies unread while we are busy. Taking that for travel would put every deadline in the past.
    const aheadMs = Math.max(least, isOff ? storeMs - sentMs - waitedMs : this.aheadMs);
    if (!this.known && aheadMs !== 0) this.beforeFirstChange?.(aheadMs);
    this.known = true;
    this.aheadMs = aheadMs;
  }
}
