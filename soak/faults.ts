// The schedule. Each turn has an outage, the time to recover from it, a strain, and then calm.
import { setTimeout as sleep } from 'node:timers/promises';
import { recoveryMsOf, ROUNDING_MS, SILENCE_MS, WAIT_MS } from './check/allowances';
import { type Period, sleepUntil } from './clock';
import type { Ledger } from './ledger';
import type { Random } from './random';
import { type FaultName, OUTAGES, type StoreName, STRAINS, type Write } from './record';
import type { Servers } from './servers';

const TURN_MS = 12_000;
/** Every store meets all its faults in this time. */
export const LEAST_DURATION_MS = 90_000;
const LATENCY_CHANGES = 10;
const LATENCY_LASTS_MS = 400;
/** How long a replaced primary stays frozen after the limiters are due to have left it. */
const LINGER_MS = 1500;
/** The others last from 1.5 to 2 s. A lock outlasts the wait for it. */
const LENGTHS_MS: Partial<Record<FaultName, number>> = {
  distant: 3000,
  'hot-key': 2000,
  'full-pool': 2000,
  lock: WAIT_MS + 2000,
};

/** What the schedule needs of the run's processes. */
export interface Actors {
  ledger: Ledger;
  runNewProcess(name: 'cold-start' | 'slow-connect'): Promise<void>;
  sendHotTraffic(lengthMs: number): Promise<void>;
  fillPools(untilMs: number): void;
}

function faultsOf({ proxies, faults }: Servers, actors: Actors, random: Random): Servers['faults'] {
  async function withRoundTrip(roundTripMs: number, action: () => Promise<void>): Promise<void> {
    for (const proxy of proxies) proxy.latencyMs = roundTripMs / 2;
    await action();
    for (const proxy of proxies) proxy.latencyMs = 0;
  }
  async function cut(lengthMs: number): Promise<void> {
    for (const proxy of proxies) proxy.cut();
    await sleep(lengthMs);
    for (const proxy of proxies) proxy.heal();
  }
  return {
    ...faults,
    cut,
    async 'lost-replies'(lengthMs): Promise<void> {
      for (const proxy of proxies) proxy.dropReplies = true;
      await sleep(lengthMs);
      await cut(0);
    },
    // By turns, the replies come too late and just in time.
    async slow(): Promise<void> {
      for (let change = 0; change < LATENCY_CHANGES; change++) {
        const percent = change % 4 < 2 ? random.between(260, 300) : random.between(55, 90);
        await withRoundTrip((SILENCE_MS * percent) / 100, () => sleep(LATENCY_LASTS_MS));
      }
    },
    distant: (lengthMs) => withRoundTrip(random.between(25, 70), () => sleep(lengthMs)),
    'hot-key': (lengthMs) => withRoundTrip(25, () => actors.sendHotTraffic(lengthMs)),
    'cold-start': () => actors.runNewProcess('cold-start'),
    'slow-connect': () => actors.runNewProcess('slow-connect'),
    async 'full-pool'(lengthMs): Promise<void> {
      actors.fillPools(Date.now() + lengthMs);
      await sleep(lengthMs);
    },
  };
}

export async function injectFaults(
  store: StoreName,
  servers: Servers,
  actors: Actors,
  random: Random,
  period: Period,
  write: Write,
): Promise<void> {
  const faults = faultsOf(servers, actors, random);
  async function inject(name: FaultName): Promise<void> {
    const fromMs = Date.now();
    await faults[name]!(LENGTHS_MS[name] ?? random.between(1500, 2000));
    write({ type: 'fault', name, fromMs, toMs: Date.now() });
  }

  const outages = OUTAGES[store].length > 0 ? random.rounds(OUTAGES[store]) : undefined;
  const strains = random.rounds(STRAINS[store]);
  for (let turnMs = period.fromMs; turnMs + TURN_MS <= period.toMs; turnMs += TURN_MS) {
    await sleepUntil(turnMs);
    await actors.ledger.during(async () => {
      await sleep(random.between(500, 1000));
      const outage = outages?.next().value;
      if (outage !== undefined) {
        await inject(outage);
        await sleep(recoveryMsOf(outage) + ROUNDING_MS);
      }
      if (outage === 'failover') await sleep(LINGER_MS).then(() => servers.rejoin!());
      await inject(strains.next().value);
    });
  }
}
