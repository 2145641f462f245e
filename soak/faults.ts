import { setTimeout as sleep } from 'node:timers/promises';
import { type Period, sleepUntil } from './clock';
import type { Random } from './random';
import type { FaultName, Write } from './record';
import type { Servers } from './servers';
import { STORE_TIMEOUT_MS } from './store-client';

const TURN_MS = 12_000;
const LATENCY_CHANGES = 10;
const LATENCY_LASTS_MS = 400;

/** By turns, the replies just make the timeout and just miss it. */
async function slowDown(servers: Servers, random: Random): Promise<void> {
  for (let change = 0; change < LATENCY_CHANGES; change++) {
    const percent = change % 4 < 2 ? random.between(110, 150) : random.between(55, 90);
    servers.delay!((STORE_TIMEOUT_MS * percent) / 100);
    await sleep(LATENCY_LASTS_MS);
  }
  servers.delay!(0);
}

/** One fault in each turn, so that the first minute has every kind, with healthy time between them. */
export async function injectFaults(
  servers: Servers,
  kinds: readonly FaultName[],
  random: Random,
  period: Period,
  write: Write,
): Promise<void> {
  const names = random.rounds(kinds);
  for (let turnMs = period.fromMs; turnMs + TURN_MS <= period.toMs; turnMs += TURN_MS) {
    const name = names.next().value;
    await sleepUntil(turnMs + random.between(3000, 5000));
    const fromMs = Date.now();
    const lengthMs = random.between(800, 2000);
    await (name === 'slow' ? slowDown(servers, random) : servers.faults[name]!(lengthMs));
    write({ type: 'fault', name, fromMs, toMs: Date.now() });
  }
}
