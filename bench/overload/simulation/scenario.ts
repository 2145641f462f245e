// Draws a service, its clients and what happens to them from a seed.
import { seededRandom } from '../../../examples/overload/load/arrivals';
import { type Shape, SHAPES } from './simulation';

/** This keeps a scenario within a second or two of computing. */
const MOST_PER_SECOND = 3000;

/** Something that happens at `atMs`. `size` is a number of requests for a burst or of pauses, and otherwise a factor. */
export interface Incident {
  readonly kind: 'burst' | 'surge' | 'pauses' | 'stolen CPU' | 'slowdown' | 'gradual slowdown' | 'hang';
  readonly atMs: number;
  readonly forMs: number;
  readonly size: number;
}

export interface Scenario {
  readonly seed: number;
  /** An `ordinary` one stays below the capacity but for its incidents. A `hang` outlasts the clients' patience. */
  readonly kind: 'ordinary' | 'overload' | 'hang';
  /** Infinity for a dependency with no bottleneck. */
  readonly poolSize: number;
  readonly latencyMs: number;
  readonly shape: Shape;
  readonly readMs: number;
  readonly cpuBeforeMs: number;
  readonly cpuAfterMs: number;
  /** For each request of the main route: how many go to a cache, to a slow route of its own, or open a stream. */
  readonly otherRoutes: Readonly<Record<'cached' | 'slow' | 'streams', number>>;
  readonly timeoutMs: number;
  readonly retries: number;
  readonly clients: number;
  readonly newConnections: boolean;
  /** Requests a second on the main route, outside the overload. */
  readonly perSecond: number;
  /** When the overload or the hang begins and ends. */
  readonly fromMs: number;
  readonly toMs: number;
  readonly endMs: number;
  /** During the overload: the load on the main route, what it can serve, and who has a claim to 45% of that. */
  readonly overloadPerSecond: number;
  readonly capacity: number;
  readonly favoured: 'nobody' | 'polite' | 'high';
  readonly incidents: readonly Incident[];
}

class Dice {
  constructor(private readonly random: () => number) {}

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  between(least: number, most: number): number {
    return least + (most - least) * this.random();
  }

  /** Every order of magnitude is as likely. */
  scale(least: number, most: number): number {
    return least * (most / least) ** this.random();
  }

  oneOf<const T>(choices: readonly T[]): T {
    return choices[Math.floor(this.random() * choices.length)]!;
  }
}

function drawIncidents(dice: Dice, endMs: number): Incident[] {
  const all: Omit<Incident, 'atMs'>[] = [
    { kind: 'burst', forMs: dice.scale(1, 500), size: Math.round(dice.scale(10, 500)) },
    { kind: 'surge', forMs: dice.scale(200, 2000), size: dice.between(2, 5) },
    { kind: 'pauses', forMs: dice.scale(30, 500), size: Math.round(dice.between(1, 8)) },
    { kind: 'stolen CPU', forMs: dice.scale(500, 5000), size: dice.between(1.2, 3) },
    { kind: 'slowdown', forMs: dice.scale(0.05, 1) * endMs, size: dice.scale(1.5, 10) },
    { kind: 'gradual slowdown', forMs: dice.scale(0.1, 1) * endMs, size: dice.scale(1.5, 10) },
    { kind: 'hang', forMs: dice.scale(200, 5000), size: 1 },
  ];
  return all.filter(() => dice.chance(0.22)).map((each) => ({ ...each, atMs: dice.between(0, 0.7) * endMs }));
}

export function scenarioOf(seed: number): Scenario {
  const dice = new Dice(seededRandom(Math.imul(seed, 0x2c1b3c6d)));
  const kind = dice.chance(0.6) ? 'ordinary' : dice.chance(0.75) ? 'overload' : 'hang';
  const poolSize = dice.chance(0.25) ? Infinity : Math.round(dice.scale(1, 500));
  const latencyMs = dice.scale(2, 5000);
  const readMs = dice.between(0.02, 0.1);
  const drawCpuMs = (): number => (dice.chance(0.3) ? dice.scale(0.1, 10) : 0);
  const otherRoutes = {
    cached: dice.chance(0.25) ? dice.scale(0.1, 4) : 0,
    slow: dice.chance(0.2) ? dice.scale(0.01, 0.1) : 0,
    streams: dice.chance(0.1) ? dice.scale(0.01, 0.1) : 0,
  };
  const retries = dice.chance(0.25) ? dice.oneOf([1, 2]) : 0;
  const callsPerRequest = 1 + otherRoutes.cached + otherRoutes.slow + otherRoutes.streams;
  const mostPerSecond = MOST_PER_SECOND / (callsPerRequest * (1 + retries));
  const poolCapacity = (1000 * poolSize) / latencyMs;
  const mostCapacity = Math.min(mostPerSecond / 3, (500 * 1000) / latencyMs);
  // An overload needs a bottleneck, so where the pool is none, the CPU becomes one.
  const leastCpuMs = kind === 'overload' && poolCapacity > mostCapacity ? 1000 / mostCapacity : 0;
  const [drawnBeforeMs, drawnAfterMs, spendsAfter] = [drawCpuMs(), drawCpuMs(), dice.chance(0.5)];
  const extraMs = Math.max(0, leastCpuMs - drawnBeforeMs - drawnAfterMs);
  const cpuBeforeMs = drawnBeforeMs + (spendsAfter ? 0 : extraMs);
  const cpuAfterMs = drawnAfterMs + (spendsAfter ? extraMs : 0);
  const calmCapacity = Math.min(poolCapacity, 1000 / (cpuBeforeMs + cpuAfterMs + readMs * callsPerRequest));
  const load = Math.min(dice.scale(2, 10), mostPerSecond / calmCapacity);
  // Reading and refusing the surplus takes CPU time that no limiter can save.
  const readingShare = (load * calmCapacity * callsPerRequest * (1 + retries) * readMs) / 1000;
  const capacity = Math.min(
    poolCapacity,
    (1000 * Math.max(0.1, 1 - readingShare)) / (cpuBeforeMs + cpuAfterMs),
  );
  const share = kind === 'ordinary' ? dice.between(0.1, 0.95) : dice.between(0.4, 0.8);
  const perSecond = share * Math.min(calmCapacity, dice.scale(100, mostCapacity));
  const timeoutMs = Math.max(dice.scale(1000, 10_000), latencyMs * dice.scale(3, 20));

  const fromMs =
    kind === 'overload' && dice.chance(0.3) ? 0 : Math.max(2000, 5 * latencyMs, 30_000 / perSecond);
  const overloadMs = Math.max(15_000, (30 + 10 * load) * latencyMs, 400_000 / capacity);
  const toMs = fromMs + (kind === 'hang' ? timeoutMs * dice.between(1.5, 6) : overloadMs);
  const endMs =
    kind === 'ordinary'
      ? Math.max(20_000, 30 * latencyMs, 1e6 / perSecond)
      : toMs + Math.max(8000, 12 * latencyMs, 2 * timeoutMs);
  const incidents = drawIncidents(dice, endMs);
  return {
    seed,
    kind,
    poolSize,
    latencyMs,
    shape: dice.oneOf(SHAPES),
    readMs,
    cpuBeforeMs,
    cpuAfterMs,
    otherRoutes,
    timeoutMs,
    retries,
    clients: dice.oneOf([1, 10, 100, 10_000]),
    newConnections: dice.chance(0.2),
    perSecond,
    fromMs,
    toMs,
    endMs,
    overloadPerSecond: load * calmCapacity,
    capacity,
    favoured: dice.oneOf(['nobody', 'polite', 'high']),
    // The others would change the capacity, or be overloads themselves.
    incidents:
      kind === 'ordinary'
        ? incidents
        : incidents.filter(
            (each) => each.kind === 'pauses' && each.atMs < fromMs + overloadMs / 2 && kind === 'overload',
          ),
  };
}
