import * as packed from './packed-log';
import * as plain from './plain-log';

/** Hits in time order. A log starts in the packed form, and takes the plain one when that no longer fits. */
export type HitLog = number[];

/** In place, because a record points to the list. */
function unpack(log: HitLog): HitLog {
  if (packed.isPacked(log)) log.splice(0, log.length, ...plain.fromNumbers(toNumbers(log)));
  return log;
}

export function append(log: HitLog | undefined, stamp: number, units: number): HitLog {
  if (log === undefined) return packed.create(stamp, units) ?? plain.append(undefined, stamp, units);
  return packed.isPacked(log) && packed.append(log, stamp, units)
    ? log
    : plain.append(unpack(log), stamp, units);
}

export function oldestStamp(log: HitLog): number | undefined {
  return packed.isPacked(log) ? packed.oldestStamp(log) : plain.oldestStamp(log);
}

export function unitsUpTo(log: HitLog, time: number): number {
  if (!packed.isPacked(log)) return plain.unitsUpTo(log, time);
  let total = 0;
  packed.walk(log, (stamp, units) => stamp <= time && (total += units) > 0);
  return total;
}

/** The stamp at which the oldest hits add up to `units`, if they do. */
export function stampReaching(log: HitLog, units: number): number | undefined {
  if (!packed.isPacked(log)) return plain.stampReaching(log, units);
  let total = 0;
  let reached: number | undefined;
  packed.walk(log, (stamp, more) => {
    if ((total += more) >= units) reached = stamp;
    return reached === undefined;
  });
  return reached;
}

/** Answers how many units the dropped hits held. */
export function dropUpTo(log: HitLog, time: number): number {
  return packed.isPacked(log) ? packed.dropUpTo(log, time) : plain.dropUpTo(log, time);
}

/** Takes up to `amount` from the first hit in `[from, until)`, and answers how much that was. */
export function credit(log: HitLog, from: number, until: number, amount: number): number {
  return plain.credit(unpack(log), from, until, amount);
}

/** Pairs of a stamp and its units. */
export function toNumbers(log: HitLog): number[] {
  if (!packed.isPacked(log)) return plain.toNumbers(log);
  const pairs: number[] = [];
  packed.walk(log, (stamp, units) => pairs.push(stamp, units) > 0);
  return pairs;
}

/** A log that was read from a database lives for one call, so packing it would gain nothing. */
export function fromNumbers(pairs: readonly number[]): HitLog {
  return plain.fromNumbers(pairs);
}
