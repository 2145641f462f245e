/** Translates this process's monotonic time to one server's clock, erring early. */
export class ServerClock {
  private offsetMs: number | undefined;

  /** Before the first reply this is 0: the script refuses the call as late, and tells its time. */
  at(localMs: number): number {
    return this.offsetMs === undefined ? 0 : Math.floor(localMs + this.offsetMs);
  }

  /** The server read `serverMs`, rounded down, at some moment between `sentMs` and `receivedMs`. */
  observe(serverMs: number, sentMs: number, receivedMs: number): void {
    const least = serverMs - receivedMs;
    const most = serverMs + 1 - sentMs;
    if (this.offsetMs === undefined || this.offsetMs < least || this.offsetMs > most) this.offsetMs = least;
  }
}
