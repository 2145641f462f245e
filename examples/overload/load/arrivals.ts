/** One client's steady stream of requests. */
export interface Client {
  /** The name under which its requests are counted, such as "polite". */
  group: string;
  /** It is sent as `X-Forwarded-For`, because every connection comes from loopback. */
  address: string;
  perSecond: number;
  /** It is sent as `X-Priority`. */
  priority?: string;
}

export interface Stage {
  durationMs: number;
  clients: Client[];
}

export interface Arrival {
  /** The time from the start of the first stage. */
  atMs: number;
  client: Client;
}

const POLITE_CLIENTS = 9;
const POLITE_SHARE = 0.05;

export function equalClients(count: number, totalPerSecond: number, group = 'all'): Client[] {
  return Array.from({ length: count }, (_, index) => ({
    group,
    address: `192.0.2.${index + 1}`,
    perSecond: totalPerSecond / count,
  }));
}

/** Nine polite clients use 45% of the capacity together, and a greedy one sends the rest. */
export function politeAndGreedy(capacity: number, totalPerSecond: number): Client[] {
  const politePerSecond = POLITE_CLIENTS * POLITE_SHARE * capacity;
  return [
    ...equalClients(POLITE_CLIENTS, politePerSecond, 'polite'),
    { group: 'greedy', address: '203.0.113.1', perSecond: totalPerSecond - politePerSecond },
  ];
}

/** Poisson arrivals in the order of time. The same seed gives the same arrivals. */
export function scheduleArrivals(stages: Stage[], seed: number): Arrival[] {
  const random = seededRandom(seed);
  const arrivals: Arrival[] = [];
  let startMs = 0;
  for (const { durationMs, clients } of stages) {
    for (const client of clients) {
      const gapMs = (): number => (-Math.log(1 - random()) * 1000) / client.perSecond;
      for (let ms = gapMs(); ms < durationMs; ms += gapMs()) arrivals.push({ atMs: startMs + ms, client });
    }
    startMs += durationMs;
  }
  return arrivals.sort((a, b) => a.atMs - b.atMs);
}

/** This is Mulberry32. `Math.random` takes no seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}
