import type { Algorithm, AlgorithmName, Traits } from './algorithm';
import { calendarWindow } from './calendar-window';
import { concurrency } from './concurrency';
import { fixedWindow } from './fixed-window';
import { leakyBucket } from './leaky-bucket';
import { slidingCounter } from './sliding-counter';
import { slidingLog, slidingWindow } from './sliding-window';
import { tokenBucket } from './token-bucket';

export const ALGORITHMS: Record<AlgorithmName, Algorithm> = {
  'sliding-window': slidingWindow,
  'sliding-log': slidingLog,
  'sliding-counter': slidingCounter,
  'fixed-window': fixedWindow,
  'token-bucket': tokenBucket,
  'leaky-bucket': leakyBucket,
  'calendar-window': calendarWindow,
  concurrency,
};

export const DEFAULT_ALGORITHM = 'sliding-window';
/** What counts the overdraft of a soft limit. */
export const OVERDRAFT_ALGORITHM = 'sliding-window';

export function traitsOf(name: AlgorithmName): Traits {
  return ALGORITHMS[name].traits;
}
