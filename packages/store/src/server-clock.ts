/** An estimate that is off by more than this did not merely drift. */
const STEP_MS = 25;

/** Translates this process's monotonic time to one server's clock, erring early. */
export class ServerClock {
  private offsetMs: number | undefined;

  get known(): boolean {
    return this.offsetMs !== undefined;
  }

  /** Before the first reply this is 0: the script refuses the call as late, and tells its time. */
  at(localMs: number): number {
    return this.offsetMs === undefined ? 0 : Math.floor(localMs + this.offsetMs);
  }

  /**
   * The server read `serverMs`, rounded down, at some moment between `sentMs` and `receivedMs`.
   * For `waitedMs` of that time this process was waiting for it.
   */
  observe(serverMs: number, sentMs: number, receivedMs: number, waitedMs: number): void {
    const least = serverMs - receivedMs;
    const most = serverMs + 1 - sentMs;
    if (this.offsetMs === undefined || this.offsetMs < least - STEP_MS || this.offsetMs > most) {
      // A reply lies unread while we are busy. Taking that for travel would put every deadline in the past.
      this.offsetMs = Math.max(least, serverMs - sentMs - waitedMs);
    } else this.offsetMs = Math.max(least, this.offsetMs);
  }
}
