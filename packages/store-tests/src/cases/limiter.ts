import { createLimiter } from 'rate-limiter-kit';
import { defineStore } from 'rate-limiter-kit/store';
import { all, check } from '../findings';
import type { Case } from '../trial';

const LIMIT = 25;
const LIMITERS = 3;
const CALLS_EACH = 15;

export const limiterCase: Case = {
  name: 'lets several limiters admit exactly the limit',
  async check(trial): Promise<void> {
    const { prefix: key, timeoutMs: storeTimeout } = trial;
    const rules = [{ name: 'storeTests', limit: LIMIT, window: '10m', algorithm: 'sliding-log' } as const];
    const stores = (await trial.connections(LIMITERS)).map(({ backend }) => defineStore(backend));
    const limiters = stores.map((store) => createLimiter({ rules, store, storeTimeout }));
    const failures: string[] = [];
    let admitted = 0;
    try {
      await all(
        limiters.map(async (limiter) => {
          limiter.on('storeError', ({ message }) => failures.push(message));
          // A warning would only repeat the failure, on the console.
          limiter.on('warning', () => undefined);
          for (let call = 0; call < CALLS_EACH && failures.length === 0; call++) {
            const { allowed, degraded } = await limiter.consume(key);
            if (degraded) failures.push('It gave no answer in time.');
            else if (allowed) admitted++;
          }
        }),
      );
      check(failures.length === 0, `A limiter could not use the backend: ${failures[0]}`);
      await limiters[0]!.reset(key);
    } finally {
      await all(limiters.map((limiter) => limiter.close()));
    }
    check(
      admitted === LIMIT,
      `The limiters admitted ${admitted} calls under a limit of ${LIMIT}. Fix the other failed tests first.`,
    );
  },
};
