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
const CLEAR_GROWTH = 12;
const DEPARTURES_IF_GROWN = 48;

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

  /** Tells whether a backlog has stopped shrinking. Mild overload shows only in this way. Give none if it is small. */
  judge(backlog: number | undefined, departures: number, nowMs: number): 'open' | 'standing' | 'passing' {
    const { watch } = this;
    this.watch = backlog === undefined ? undefined : (watch ?? { backlog, sinceMs: nowMs, departures: 0 });
    if (backlog === undefined) return 'passing';
    if (watch === undefined) return 'open';
    watch.departures += departures;
    const growth = backlog - watch.backlog;
    const hasGrown = growth >= CLEAR_GROWTH && watch.departures >= DEPARTURES_IF_GROWN;
    if (nowMs - watch.sinceMs < STANDING_MS || (!hasGrown && watch.departures < STANDING_DEPARTURES))
      return 'open';
    this.watch = undefined;
    return growth >= -STANDING_TOLERANCE ? 'standing' : 'passing';
  }
}
