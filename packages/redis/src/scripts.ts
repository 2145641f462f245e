import { createHash } from 'node:crypto';
import account from './lua/account.lua';
import calendarWindow from './lua/algorithms/calendar-window.lua';
import concurrency from './lua/algorithms/concurrency.lua';
import exact from './lua/algorithms/exact.lua';
import fixedWindow from './lua/algorithms/fixed-window.lua';
import leakyBucket from './lua/algorithms/leaky-bucket.lua';
import slidingCounter from './lua/algorithms/sliding-counter.lua';
import slidingLog from './lua/algorithms/sliding-log.lua';
import slidingWindow from './lua/algorithms/sliding-window.lua';
import tokenBucket from './lua/algorithms/token-bucket.lua';
import batch from './lua/batch.lua';
import blocked from './lua/blocked.lua';
import call from './lua/call.lua';
import forget from './lua/forget.lua';
import ledger from './lua/ledger.lua';
import records from './lua/records.lua';
import shortcut from './lua/shortcut.lua';
import sortedSet from './lua/sorted-set.lua';
import writing from './lua/writing.lua';

export interface Script {
  readonly source: string;
  readonly sha: string;
}

/** Each part sees the locals of those before it. */
function script(...parts: string[]): Script {
  const source = parts.join('\n');
  return { source, sha: createHash('sha1').update(source).digest('hex') };
}

const windows = [slidingWindow, slidingLog, slidingCounter, fixedWindow, calendarWindow];

export const BATCH_SCRIPT = script(
  call,
  shortcut,
  writing,
  exact,
  sortedSet,
  ...windows,
  tokenBucket,
  leakyBucket,
  concurrency,
  records,
  account,
  ledger,
  batch,
);
export const BLOCKED_SCRIPT = script(blocked);
export const FORGET_SCRIPT = script(forget);
