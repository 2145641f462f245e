export const LEAST_ROUND_MS = 25;
export const LEAST_ROUND_DEPARTURES = 2;

/** A round gives evidence when more than 1.5 requests arrive for each one that leaves. */
const TOLERATED_GROWTH = 0.5;
/** One burst, such as a page load, gives a third of what is needed, however large it is. */
const MOST_EVIDENCE_PER_ROUND = 6;
const ENOUGH_EVIDENCE = 18;

/** Over this many departures, a backlog shrinks clearly if the load is well below the capacity. */
const STANDING_DEPARTURES = 128;
const STANDING_MS = 500;
const STANDING_TOLERANCE = 4;

/** Tells a backlog that lasts from a burst that is being worked off. Its owner reports at the end of each round. */
export class BacklogTrend {
  /** A cumulative sum that never falls below zero. */
  private evidence = 0;
  private backlog = 0;
  private watch: { backlog: number; sinceMs: number; departures: number } | undefined;

  /** Whether the backlog has lately begun to grow. */
  get isRising(): boolean {
    return this.evidence > 0;
  }

  /** Answers whether the backlog has grown quickly for too long to be chance. */
  keepsGrowing(backlog: number, departures: number): boolean {
    const gain = Math.min(backlog - this.backlog - TOLERATED_GROWTH * departures, MOST_EVIDENCE_PER_ROUND);
    this.backlog = backlog;
    this.evidence = Math.min(Math.max(0, this.evidence + gain), ENOUGH_EVIDENCE);
    return this.evidence === ENOUGH_EVIDENCE;
  }

  /** Answers whether a backlog of at least `least` has stopped shrinking. Mild overload shows only in this way. */
  isStanding(backlog: number, least: number, departures: number, nowMs: number): boolean {
    const { watch } = this;
    if (backlog >= least && watch !== undefined) {
      watch.departures += departures;
      if (watch.departures < STANDING_DEPARTURES || nowMs - watch.sinceMs < STANDING_MS) return false;
      if (backlog >= watch.backlog - STANDING_TOLERANCE) return true;
    }
    this.watch = backlog >= least ? { backlog, sinceMs: nowMs, departures: 0 } : undefined;
    return false;
  }
}
