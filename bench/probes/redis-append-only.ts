import assert from 'node:assert/strict';
import { Redis } from 'ioredis';
import { createLimiter } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { WINDOW_MS } from '../contenders/app';
import { addresses } from '../harness/addresses';
import { type Sample, serve } from '../harness/probe';

const HITS = 100;

// Each decision is a call of its own, so none shares its writes with another.
await serve<{ port: number; rules: number }>(async ({ port, rules: ruleCount }) => {
  const client = new Redis(port, '127.0.0.1');
  await client.ping();
  let nowMs = Date.UTC(2030, 0, 1);
  const store = redisStore({ client, prefix: `r${ruleCount}:`, clock: () => nowMs });
  const rules = Array.from({ length: ruleCount }, (_, i) => ({
    name: i === 0 ? 'default' : `rule${i}`,
    limit: HITS * 3,
    window: WINDOW_MS,
  }));
  const limiter = createLimiter({ rules, store, storeTimeout: '10s' });
  const [busyKey, ...otherKeys] = addresses(HITS + 1);

  async function hit(key: string, afterMs: number = WINDOW_MS / HITS): Promise<void> {
    nowMs += afterMs;
    const { allowed, degraded } = await limiter.consume(key);
    assert(allowed && !degraded, 'Redis did not admit a hit within the limit.');
  }

  async function fileBytes(): Promise<number> {
    return Number(/^aof_current_size:(\d+)/m.exec(await client.info('persistence'))![1]);
  }

  async function bytesPerWrite(write: (index: number) => Promise<unknown>): Promise<number> {
    const beforeBytes = await fileBytes();
    for (let i = 0; i < HITS; i++) await write(i);
    return ((await fileBytes()) - beforeBytes) / HITS;
  }

  return async (): Promise<Sample> => {
    // The first window fills the record.
    for (let i = 0; i < HITS; i++) await hit(busyKey!);
    return {
      busy: await bytesPerWrite(() => hit(busyKey!)),
      burst: await bytesPerWrite(() => hit(busyKey!, 0)),
      once: await bytesPerWrite((i) => hit(otherKeys[i]!)),
      incr: await bytesPerWrite(() => client.incr(`rl:${busyKey}`)),
    };
  };
});
