import type { InFlight } from './in-flight';
import type { Slot } from './slot';

/** Most of this many requests in a row must go unanswered, since one client may leave for reasons of its own. */
const WITNESSES = 8;
const LEAST_LOST = 6;
/** A few routes, such as a health check, may answer while the rest hang. */
const LEAST_ANSWERED_SHARE = 0.1;
/** Clients that never leave show a hang after this long, and after this multiple of the typical latency. */
const SILENCE_MS = 5000;
const SILENCE_FACTOR = 8;
/** During a hang, one request starts in each such period, to learn whether it is over. */
const TRIAL_MS = 1000;

/** Notices that nothing finishes. Until its clients give up, a dependency that hangs looks like one that is slow. */
export class HangDetector {
  isHung = false;
  /** The first requests that have started since the last one finished. */
  private readonly witnesses: Slot[] = [];
  private starts = 0;
  private answers = 0;

  constructor(private readonly inFlight: InFlight) {}

  noteStart(slot: Slot): void {
    this.starts++;
    // A trial that no answer has earned begins the count anew.
    if (this.isHung && this.starts > 2 * this.answers) this.starts = this.answers = 0;
    if (this.witnesses.length < WITNESSES) this.witnesses.push(slot);
  }

  noteAnswers(count: number): void {
    this.answers += count;
    if (count === 0 || this.answers < (this.isHung ? WITNESSES : LEAST_ANSWERED_SHARE * this.starts)) return;
    this.isHung = false;
    this.starts = this.answers = 0;
    while (this.witnesses.length > 0) this.witnesses.pop();
  }

  review(nowMs: number): void {
    const { witnesses } = this;
    if (this.isHung || witnesses.length < WITNESSES) return;
    const waitedMs = nowMs - witnesses[WITNESSES - 1]!.startMs;
    if (waitedMs < TRIAL_MS / 2) return;
    const { typicalMs } = this.inFlight;
    const isOverdue = typicalMs > 0 && waitedMs >= Math.max(SILENCE_MS, SILENCE_FACTOR * typicalMs);
    const lost = witnesses.filter(({ hasEnded, work }) => !hasEnded && (isOverdue || work.isAbandoned()));
    this.isHung = lost.length >= LEAST_LOST;
    if (this.isHung) this.starts = this.answers = 0;
  }

  /** The requests that hang may never end, and must not keep out all others for good. Each answer earns two trials. */
  allowsTrial(nowMs: number): boolean {
    if (this.isHung && this.starts < 2 * this.answers) return true;
    return (
      this.witnesses.length > 0 &&
      nowMs - this.inFlight.lastStartMs >= Math.max(TRIAL_MS, 2 * this.inFlight.typicalMs)
    );
  }
}
