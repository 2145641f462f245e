import type { Algorithm, AlgorithmName } from './algorithm';
import { calendarWindow } from './calendar-window';
import { concurrency } from './concurrency';
import { fixedWindow } from './fixed-window';
import { leakyBucket } from './leaky-bucket';
import { slidingCounter } from './sliding-counter';
import { slidingLog } from './sliding-log';
import { slidingWindow } from './sliding-window';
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
