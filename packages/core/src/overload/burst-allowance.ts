/** A backlog up to this size may be one page load. */
const LARGEST_BURST = 64;
/** Its requests may wait for this multiple of `maxWait`. */
const WAIT_FACTOR = 25;

/** A page load that arrives over a few hundred milliseconds looks like the start of an overload, but must not be shed. */
export class BurstAllowance {
  private usedUp = false;

  constructor(private readonly maxWaitMs: number) {}

  /** Whether the backlog may still be a burst. Once it is too large or too old, this is false until `renew`. */
  covers(backlog: number, longestWaitMs: number): boolean {
    this.usedUp ||= backlog > LARGEST_BURST || longestWaitMs >= WAIT_FACTOR * this.maxWaitMs;
    return !this.usedUp;
  }

  renew(): void {
    this.usedUp = false;
  }
}
