import { setTimeout as sleep } from 'node:timers/promises';
import { command } from '../scripts/redis-cluster';
import { type Period, sleepUntil } from './clock';
import type { Random } from './random';
import { type FaultName, FAULTS, type Write } from './record';
import type { RedisPair } from './redis-pair';

const SLOT_MS = 15_000;

const faults: Record<FaultName, (redis: RedisPair, lengthMs: number) => Promise<unknown>> = {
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
};

/** One fault in each slot, so that every minute has all four with healthy time between them. */
export async function injectFaults(
  redis: RedisPair,
  random: Random,
  period: Period,
  write: Write,
): Promise<void> {
  const names = random.rounds(FAULTS);
  for (let slotMs = period.fromMs; slotMs + SLOT_MS <= period.toMs; slotMs += SLOT_MS) {
    const name = names.next().value;
    await sleepUntil(slotMs + random.between(4000, 8000));
    const fromMs = Date.now();
    await faults[name](redis, random.between(800, 2000));
    write({ type: 'fault', name, fromMs, toMs: Date.now() });
  }
}
