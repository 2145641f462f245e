import { gridStart } from '../algorithms/exact';
import { append, dropUpTo, type HitLog, oldestStamp } from '../algorithms/hit-log';
import { sliceOf } from '../algorithms/sliding-window';
import type { Charge, ChargeResult } from '../store';
import type { Fingerprint } from './fingerprint';
import { DOUBLES, EXPIRES_AT, EXTRA, IN_PAGE, OLDEST, RANK, STAMP, USED } from './page';
import { PINNED, rankOf } from './records';
import { NONE, type Table } from './table';

// Most requests are a known key, within its limits, under rules of the default algorithm. This takes the steps of `charge`
// on the record itself, with no copy into a state. That makes a whole Fastify request under three rules a tenth quicker.
// test/stores/models.wide.test.ts holds both ways to one model.

/** The key's record if it plainly has room for the charge. Otherwise `NONE`, and the evaluator must decide. */
export function recordWithRoom(table: Table, key: Fingerprint, charge: Charge, now: number): number {
  const record = table.find(key);
  if (record === NONE || charge.refundOf !== undefined) return NONE;
  const { capacity, windowMs, cost } = charge;
  const { numbers, integers } = table.pageOf(record);
  const at = (record & IN_PAGE) * DOUBLES;
  const stamp = numbers[at + STAMP]!;
  if (numbers[at + EXPIRES_AT]! <= now || stamp > now || stamp + windowMs <= now) return NONE;
  return cost === 0 || numbers[at + USED]! + cost > capacity || integers[at * 2 + RANK] === PINNED
    ? NONE
    : record;
}

/** Charges a record that `recordWithRoom` gave. */
export function admitInPlace(table: Table, record: number, charge: Charge, now: number): ChargeResult {
  const { capacity, windowMs, cost } = charge;
  const { numbers, integers, entries } = table.pageOf(record);
  const slot = record & IN_PAGE;
  const at = slot * DOUBLES;
  const stamp = numbers[at + STAMP]!;
  let used = numbers[at + USED]!;
  let extra = numbers[at + EXTRA]!;
  if (used > extra && numbers[at + OLDEST]! + windowMs <= now) {
    const older = entries[slot] as HitLog;
    used -= dropUpTo(older, now - windowMs);
    numbers[at + OLDEST] = oldestStamp(older) ?? stamp;
  }
  if (extra > 0 && stamp < gridStart(now, sliceOf(windowMs))) {
    if (entries[slot] === undefined) numbers[at + OLDEST] = stamp;
    entries[slot] = append(entries[slot] as HitLog | undefined, stamp, extra);
    extra = 0;
  }
  const oldestMs = used > extra ? numbers[at + OLDEST]! : now;
  used += cost;
  numbers[at + EXPIRES_AT] = now + windowMs;
  numbers[at + STAMP] = now;
  numbers[at + USED] = used;
  numbers[at + EXTRA] = extra + cost;
  integers[at * 2 + RANK] = rankOf(used / capacity);
  return {
    allowed: true,
    soft: false,
    used,
    remaining: capacity - used,
    retryAfterMs: 0,
    resetAfterMs: windowMs,
    refillAfterMs: oldestMs + windowMs - now,
    delayMs: 0,
    blockedMs: 0,
    decidedAt: now,
    chargedAt: now,
  };
}
