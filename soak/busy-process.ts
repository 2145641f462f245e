// A process that makes thousands of calls at once. Its argument is the way to the store. It sends 0, then record entries.
import { setTimeout as sleep } from 'node:timers/promises';
import { createLimiter, type Decision, type Limiter } from 'rate-limiter-kit';
import type { Burst, Write } from './record';
import { connect, type StoreAccess } from './store-client';
import { LEASE_MS } from './rules';

type Plan = Pick<Burst, 'name' | 'limit' | 'leaseMs'> & { keys: number; calls: number; workMs: number };

/** The work for all the answers takes a second, far longer than a store may be silent. */
const BUSY: Plan = { name: 'busy', limit: 10, leaseMs: 0, keys: 100, calls: 10_000, workMs: 0.1 };
const HOLDERS: Plan = { name: 'holders', limit: 4000, leaseMs: LEASE_MS, keys: 1, calls: 4400, workMs: 0 };
const PAUSE_MS = 1500;

const write: Write = (entry) => void process.send!(entry);
const { store, ping } = connect(JSON.parse(process.argv[2]!) as StoreAccess);

function limiterFor({ name, limit, leaseMs }: Plan): Limiter {
  const rule = leaseMs > 0 ? ({ algorithm: 'concurrency', window: leaseMs } as const) : { window: '1m' };
  const limiter = createLimiter({ name, limit, ...rule, store });
  // The record shows an outage by its degraded decisions.
  limiter.on('storeError', () => undefined);
  return limiter;
}

function work(durationMs: number): void {
  const endMs = performance.now() + durationMs;
  while (performance.now() < endMs);
}

async function burst(limiter: Limiter, plan: Plan, keyPrefix: string): Promise<void> {
  const { name, limit, leaseMs, keys, calls, workMs } = plan;
  const admitted = Array<number>(keys).fill(0);
  const fromMs = Date.now();
  const decisions = await Promise.all(
    Array.from({ length: calls }, async (_, i): Promise<Decision> => {
      const decision = await limiter.consume(`${keyPrefix}-${i % keys}`);
      if (decision.allowed) admitted[i % keys]!++;
      work(workMs);
      return decision;
    }),
  );
  await Promise.all(decisions.map((decision) => decision.release()));
  const degraded = decisions.filter((decision) => decision.degraded).length;
  write({ type: 'burst', name, limit, leaseMs, fromMs, toMs: Date.now(), admitted, degraded });
}

async function run(): Promise<never> {
  const [busy, holders] = [limiterFor(BUSY), limiterFor(HOLDERS)];
  await ping();
  process.send!(0);
  for (let round = 0; ; round++) {
    await sleep(PAUSE_MS);
    await burst(busy, BUSY, `round-${round}`);
    await sleep(PAUSE_MS);
    // The key stays the same, so a slot that was not released is missing from the next burst.
    await burst(holders, HOLDERS, 'shared');
  }
}

process.on('disconnect', () => process.exit());
void run();
