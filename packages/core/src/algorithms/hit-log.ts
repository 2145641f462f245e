import { CEILING } from './algorithm';

/**
 * Hits in time order, as pairs of a stamp and the running total of units up to it, so that any sum is a binary search.
 * The pairs follow two numbers: the index of the first pair that is kept, and a total of 0 to start from.
 */
export type HitLog = number[];

const FIRST_PAIR = 2;
const [STAMP, TOTAL] = [0, 1] as const;

/** The index of the first kept pair in which `field` is above `value`, or the log's length. */
function firstAbove(log: HitLog, field: typeof STAMP | typeof TOTAL, value: number): number {
  let low = log[0]! >> 1;
  let high = log.length >> 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (log[middle * 2 + field]! > value) high = middle;
    else low = middle + 1;
  }
  return low * 2;
}

export function append(log: HitLog | undefined, stamp: number, units: number): HitLog {
  if (log === undefined) return [FIRST_PAIR, 0, stamp, units];
  log.push(stamp, log[log.length - 1]! + units);
  return log;
}

export function oldestStamp(log: HitLog): number | undefined {
  return log[log[0]!];
}

export function unitsUpTo(log: HitLog, time: number): number {
  return log[firstAbove(log, STAMP, time) - 1]! - log[log[0]! - 1]!;
}

/** The stamp at which the oldest hits add up to `units`, if they do. */
export function stampReaching(log: HitLog, units: number): number | undefined {
  return log[firstAbove(log, TOTAL, log[log[0]! - 1]! + units - 1)];
}

/** Answers how many units the dropped hits held. */
export function dropUpTo(log: HitLog, time: number): number {
  const first = firstAbove(log, STAMP, time);
  const dropped = log[first - 1]!;
  const units = dropped - log[log[0]! - 1]!;
  log[0] = first;
  // Moving the rest only once half is dropped keeps a long log at constant time per hit.
  if (first * 2 > log.length + FIRST_PAIR || dropped > CEILING) {
    log.splice(FIRST_PAIR, first - FIRST_PAIR);
    log[0] = FIRST_PAIR;
    for (let i = FIRST_PAIR; i < log.length; i += 2) log[i + TOTAL]! -= dropped;
  }
  return units;
}

/** Takes up to `amount` from the first hit in `[from, until)`, and answers how much that was. */
export function credit(log: HitLog, from: number, until: number, amount: number): number {
  const at = firstAbove(log, STAMP, from - 1);
  if (at === log.length || log[at]! >= until) return 0;
  const units = log[at + TOTAL]! - log[at - 1]!;
  const credited = Math.min(amount, units);
  if (credited === units) log.splice(at, 2);
  for (let i = at; i < log.length; i += 2) log[i + TOTAL]! -= credited;
  return credited;
}

/** Pairs of a stamp and its units. */
export function toNumbers(log: HitLog): number[] {
  const pairs: number[] = [];
  for (let i = log[0]!; i < log.length; i += 2) pairs.push(log[i + STAMP]!, log[i + TOTAL]! - log[i - 1]!);
  return pairs;
}

export function fromNumbers(pairs: readonly number[]): HitLog {
  const log = [FIRST_PAIR, 0];
  for (let i = 0; i + 1 < pairs.length; i += 2) append(log, pairs[i]!, pairs[i + 1]!);
  return log;
}
