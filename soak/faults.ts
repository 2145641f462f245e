import { setTimeout as sleep } from 'node:timers/promises';
import { command } from '../scripts/redis-cluster';
import { type Period, sleepUntil } from './clock';
import type { Random } from './random';
import { type FaultName, FAULTS, type Write } from './record';
import { STORE_TIMEOUT_MS } from './redis-client';
import type { RedisPair } from './redis-pair';

const SLOT_MS = 12_000;
const LATENCY_CHANGES = 10;
const LATENCY_LASTS_MS = 400;

const faults: Record<FaultName, (redis: RedisPair, lengthMs: number, random: Random) => Promise<unknown>> = {
  async kill({ primary }, lengthMs) {
    await primary.kill();
    await sleep(lengthMs);
    await primary.restart();
  },
  async freeze({ primary }, lengthMs) {
    primary.freeze();
    await sleep(lengthMs);
    primary.thaw();
  },
  async flush({ primary }) {
    await command(primary, 'FLUSHALL');
    await command(primary, 'SCRIPT', 'FLUSH');
  },
  failover: (redis) => redis.failOver(),
  async slow(redis, _, random) {
    // By turns, the replies just make the timeout and just miss it.
    for (let change = 0; change < LATENCY_CHANGES; change++) {
      const percent = change % 4 < 2 ? random.between(110, 150) : random.between(55, 90);
      redis.delay((STORE_TIMEOUT_MS * percent) / 100);
      await sleep(LATENCY_LASTS_MS);
    }
    redis.delay(0);
  },
};

/** One fault in each slot, so that every minute has all five with healthy time between them. */
export async function injectFaults(
  redis: RedisPair,
  random: Random,
  period: Period,
  write: Write,
): Promise<void> {
  const names = random.rounds(FAULTS);
  for (let slotMs = period.fromMs; slotMs + SLOT_MS <= period.toMs; slotMs += SLOT_MS) {
    const name = names.next().value;
    await sleepUntil(slotMs + random.between(3000, 5000));
    const fromMs = Date.now();
    await faults[name](redis, random.between(800, 2000), random);
    write({ type: 'fault', name, fromMs, toMs: Date.now() });
  }
}
