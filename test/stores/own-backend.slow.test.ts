import { setTimeout as sleep } from 'node:timers/promises';
import { createLimiter } from 'rate-limiter-kit';
import { defineStore, type StoreBackend } from 'rate-limiter-kit/store';
import { allowOutage } from '../support/outages';
import { plainBackend, type Rows } from '../support/plain-backend';
import { until } from '../support/until';

jest.setTimeout(60_000);

/** One lock for everything, for which a call waits in silence. */
function locking(inner: StoreBackend): StoreBackend {
  let queue: Promise<unknown> = Promise.resolve();
  return { ...inner, transact: (...args) => (queue = queue.then(() => inner.transact(...args))) };
}

/** All of the delay lies between read and write, so that a winner reads again before anybody else can. */
function capturing(rows: Rows, delayMs: number): StoreBackend {
  return {
    ...plainBackend(rows),
    transact(...args) {
      let trips = 0;
      return plainBackend(rows, { travel: async () => trips++ && sleep(delayMs) }).transact(...args);
    },
  };
}

test.each<[string, (rows: Rows) => StoreBackend]>([
  ['optimistic, 4 ms a call', (rows) => plainBackend(rows, { travel: () => sleep(2) })],
  ['optimistic, 30 ms a call', (rows) => plainBackend(rows, { travel: () => sleep(15) })],
  ['optimistic, 5 ms before the write', (rows) => capturing(rows, 5)],
  ['optimistic, 30 ms before the write', (rows) => capturing(rows, 30)],
  ['locking, 30 ms a call', (rows) => locking(plainBackend(rows, { travel: () => sleep(15) }))],
])('sixteen limiters that keep one key busy are all served: %s', async (_, connect) => {
  const backend = connect(new Map());
  const limiters = Array.from({ length: 16 }, () =>
    createLimiter({ limit: 1_000_000, window: '1h', store: defineStore({ ...backend }) }),
  );
  const endMs = Date.now() + 5000;
  let admitted = 0;
  await Promise.all(
    limiters.map(async (limiter) => {
      for (; Date.now() < endMs; admitted++) expect((await limiter.consume('hot')).allowed).toBe(true);
    }),
  );
  expect((await limiters[0]!.usage('hot'))[0]!.used).toBe(admitted);
  await Promise.all(limiters.map((limiter) => limiter.close()));
});

test('a hang is an outage, which ends on a backend that is slower than the usual silence', async () => {
  allowOutage();
  const inner = plainBackend();
  let hangs = true;
  const transact: StoreBackend['transact'] = async (ids, change, options) => {
    await (hangs ? new Promise(() => undefined) : sleep(400, undefined, { signal: options.signal }));
    return inner.transact(ids, change, options);
  };
  const limiter = createLimiter({ limit: 10, window: '1m', store: defineStore({ ...inner, transact }) });
  const errors: string[] = [];
  limiter.on('storeError', ({ message }) => void errors.push(message));
  for (let i = 0; i < 4; i++) expect((await limiter.consume('client')).degraded).toBe(true);
  expect(errors).toEqual(['Plain did not answer within 3000 ms.']);
  hangs = false;
  await until(async () => !(await limiter.consume('client')).degraded);
  await limiter.close();
});
