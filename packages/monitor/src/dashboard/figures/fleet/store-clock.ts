/** The store's time, as far as this process can tell. It dates every figure, so the processes' clocks may differ. */
export class StoreClock {
  private offsetMs = 0;
  private isSet = false;

  /** `beforeSet` is told how far ahead the store's clock is, when that is first known. */
  constructor(
    private readonly local: () => number,
    private readonly beforeSet: (aheadMs: number) => void,
  ) {}

  now(): number {
    return this.local() + this.offsetMs;
  }

  /** Makes a call to the store, and learns the time from its answer. */
  async follow<T extends { nowMs: number }>(call: () => Promise<T>): Promise<T> {
    const sentMs = this.now();
    const answer = await call();
    const aheadMs = answer.nowMs - this.now();
    // The store read its clock at some time during the call, so a slow answer is no sign of a wrong offset.
    const byMs = answer.nowMs >= sentMs && aheadMs <= 0 ? 0 : aheadMs;
    if (!this.isSet && byMs !== 0) this.beforeSet(byMs);
    this.isSet = true;
    this.offsetMs += byMs;
    return answer;
  }
}
