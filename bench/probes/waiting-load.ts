import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { createLimiter } from 'rate-limiter-kit';
import { type Sample, serve } from '../harness/probe';

export interface WaitingSetup {
  waiters: number;
  perSecond: number;
  watchMs: number;
}

const SETTLE_MS = 1500;

await serve<WaitingSetup>(async ({ waiters, perSecond, watchMs }) => async (): Promise<Sample> => {
  const limiter = createLimiter({
    rules: [
      { name: 'all', key: 'global', limit: perSecond, window: '1s' },
      { name: 'each', limit: 100, window: '1m' },
    ],
  });
  let admitted = 0;
  const waits = Array.from({ length: waiters }, (_, i) => limiter.wait(`key ${i}`).then(() => admitted++));
  const ended = Promise.allSettled(waits);
  await setTimeout(SETTLE_MS);
  const [before, start] = [admitted, performance.eventLoopUtilization()];
  await setTimeout(watchMs);
  const busy = performance.eventLoopUtilization(start).utilization;
  const sample = { busy, perSecond: ((admitted - before) * 1000) / watchMs };
  await Promise.all([limiter.close(), ended]);
  return sample;
});
