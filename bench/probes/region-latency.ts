import assert from 'node:assert/strict';
import { Redis } from 'ioredis';
import { createLimiter } from 'rate-limiter-kit';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { CLIENTS, LIMIT, WINDOW_MS } from '../contenders/app';
import { addresses } from '../harness/addresses';
import { type Sample, serve } from '../harness/probe';

const TURN_MS = 600;

/** The first port is the local Redis. With no others, the store is a plain one. */
await serve<{ ports: number[] }>(async ({ ports }) => {
  const clients = ports.map((port) => new Redis(port, '127.0.0.1'));
  await Promise.all(clients.map((client) => client.ping()));
  const [local, ...remotes] = clients.map((client) => redisStore({ client, prefix: `${process.pid}:` }));
  const store = remotes.length > 0 ? multiRegionStore({ local: local!, remotes }) : local!;
  const limiter = createLimiter({ limit: LIMIT, window: WINDOW_MS, store });
  const keys = addresses(CLIENTS);
  const lagsMs = remotes.map(() => 0);
  let onSynced: (() => void) | undefined;
  limiter.on('regionSync', ({ remote, lagMs, dropped }) => {
    assert.equal(dropped, 0);
    lagsMs[remote] = lagMs;
    if (lagsMs.every((each) => each === 0)) onSynced?.();
  });
  let sent = 0;
  return async (): Promise<Sample> => {
    const spansMs: number[] = [];
    for (const endMs = performance.now() + TURN_MS; performance.now() < endMs;) {
      const startMs = performance.now();
      const { allowed, degraded } = await limiter.consume(keys[sent++ % CLIENTS]!);
      spansMs.push(performance.now() - startMs);
      assert(allowed && !degraded);
    }
    // Deliveries must not run into the other contender's turn.
    if (remotes.length > 0) await new Promise<void>((resolve) => (onSynced = resolve));
    spansMs.sort((a, b) => a - b);
    const at = (share: number): number => spansMs[Math.floor(spansMs.length * share)]! * 1000;
    return { medianUs: at(0.5), p99Us: at(0.99), meanUs: (TURN_MS * 1000) / spansMs.length };
  };
});
