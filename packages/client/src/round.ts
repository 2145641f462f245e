/** Refusals come quickly, so a call unanswered for this long is taken as admitted, and holds nobody up. */
const PATIENCE_MS = 500;

/** The calls that are let out together after a hold. Their answers decide how many go next. */
export class Round {
  readonly endsAtMs = performance.now() + PATIENCE_MS;
  private sent = 0;
  private answered = 0;
  private leastRemaining = Infinity;
  private refused = false;

  constructor(
    private readonly size = 1,
    /** How many went out in earlier rounds, since the last refusal. */
    private readonly earlier = 0,
  ) {}

  get hasRoom(): boolean {
    return this.sent < this.size && !this.refused;
  }

  get isOver(): boolean {
    return this.answered === this.sent || performance.now() >= this.endsAtMs;
  }

  join(): void {
    this.sent++;
  }

  answer(refused: boolean, remaining = Infinity): void {
    this.answered++;
    this.refused ||= refused;
    this.leastRemaining = Math.min(this.leastRemaining, Math.floor(remaining));
  }

  next(): Round {
    if (this.refused) return new Round();
    const total = this.earlier + this.sent;
    // With no count to go by, growing slowly keeps the refusals to about a quarter of the quota.
    const size =
      this.leastRemaining === Infinity ? Math.ceil(total / 4) : Math.min(this.leastRemaining, 2 * this.size);
    return new Round(Math.max(1, size), total);
  }
}
