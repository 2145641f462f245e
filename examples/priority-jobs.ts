// Two reports are built at a time. One that a user waits for goes ahead of those of the nightly batch.
// In your app: npx tsx priority-jobs.ts
// In a clone of this repository: npm run example examples/priority-jobs.ts
import { setTimeout as sleep } from 'node:timers/promises';
import { createLimiter } from 'rate-limiter-kit';

const reports = createLimiter({ key: 'global', algorithm: 'concurrency', limit: 2, window: '30s' });

export function forBatch<T>(build: () => Promise<T>): Promise<T> {
  return reports.run('reports', build, { priority: 'low' });
}

/** Rejects if the user leaves, or if no slot comes free within 10 seconds. */
export function forUser<T>(build: () => Promise<T>, signal: AbortSignal): Promise<T> {
  return reports.run('reports', build, { priority: 'high', maxWait: '10s', signal });
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') {
  const report = (name: string) => (): Promise<void> => sleep(300).then(() => console.log(name));
  for (let i = 1; i <= 6; i++) void forBatch(report(`Nightly report ${i}`));
  setTimeout(() => void forUser(report("A user's report"), new AbortController().signal), 100);
}
