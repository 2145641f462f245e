import { type Handler, SHAPES, Simulation } from '../../../bench/overload/simulation/simulation';

const SEEDS = [1, 2];
const GOOD_MS = 500;
const FIRST_BACKLOG_MS = 1000;
const POOLS: [size: number, latencyMs: number][] = [
  [2, 2],
  [2, 50],
  [10, 50],
  [200, 200],
  [2, 2000],
  [200, 2000],
];

const simulations = () => SEEDS.map((seed) => new Simulation(seed));
const oneOfNine = (simulation: Simulation) => () => `polite ${Math.floor(simulation.random() * 9)}`;

/** Three times the capacity: nine polite clients send 45% of it, and one client the rest. */
function greedyLoad(simulation: Simulation, perSecond: number, toMs: number, handler: Handler, more = {}) {
  simulation.offer(2.55 * perSecond, 0, toMs, { handler, ...more });
  return simulation.offer(0.45 * perSecond, 0, toMs, { handler, key: oneOfNine(simulation), ...more });
}

describe('a pool of 10 connections at 50 ms', () => {
  test('serves its capacity and the polite clients at three times the load, from a cold start', () => {
    for (const simulation of simulations()) {
      const source = greedyLoad(simulation, 200, 10_000, simulation.pool(10, 50));
      simulation.runUntil(11_000);
      expect(simulation.result({ deadlineMs: GOOD_MS }).good).toBeGreaterThan(0.95 * 2000);
      const { share } = simulation.result({ source, fromMs: FIRST_BACKLOG_MS, deadlineMs: GOOD_MS });
      expect(share).toBeGreaterThanOrEqual(0.98);
      expect(simulation.result({ fromMs: 4000 }).longestWaitMs).toBeLessThan(202);
    }
  });

  test('refuses the lower priorities first', () => {
    const simulation = new Simulation();
    const handler = simulation.pool(10, 50);
    const [high, normal, low] = (['high', 'normal', 'low'] as const).map((priority) =>
      simulation.offer(priority === 'high' ? 100 : 250, 0, 10_000, { handler, priority }),
    );
    simulation.runUntil(11_000);
    const shareOf = (source) => simulation.result({ source, fromMs: 1000, deadlineMs: GOOD_MS }).share;
    expect(simulation.result({ source: high, deadlineMs: GOOD_MS }).share).toBeGreaterThanOrEqual(0.98);
    expect(shareOf(normal)).toBeGreaterThan(0.3);
    expect(shareOf(low)).toBeLessThan(0.01);
    expect(simulation.controller.stats().shed.low).toBe(simulation.result({ source: low }).shed);
  });

  test('stops refusing, and drops its limit, once the load has fallen', () => {
    for (const simulation of simulations()) {
      const handler = simulation.pool(10, 50);
      simulation.offer(600, 0, 5000, { handler, timeoutMs: 1000 });
      simulation.offer(140, 5000, 20_000, { handler });
      expect(simulation.runUntil(4900).controller.stats()).toMatchObject({ overloaded: true });
      expect(simulation.runUntil(20_000).result({ fromMs: 7000 }).shed).toBe(0);
      expect(simulation.controller.stats()).toMatchObject({ overloaded: false, limit: Infinity });
    }
  });

  test('says that the overload is over when the requests stop altogether', () => {
    const simulation = new Simulation();
    simulation.offer(600, 0, 2000, { handler: simulation.pool(10, 50), timeoutMs: 1000 });
    expect(simulation.runUntil(4000).controller.stats()).toMatchObject({ overloaded: false, inFlight: 0 });
  });

  test.each([
    ['a load of only 1.3 times the capacity', 260, { timeoutMs: GOOD_MS }],
    ['clients that time out and retry', 400, { timeoutMs: GOOD_MS, retries: 3 }],
    [
      'a new key in every request',
      600,
      {
        key: (
          (count) => () =>
            `${count++}`
        )(0),
      },
    ],
  ])('holds under %s', (_, perSecond, more) => {
    const simulation = new Simulation();
    simulation.offer(perSecond, 0, 10_000, { handler: simulation.pool(10, 50), timeoutMs: 1000, ...more });
    const { good } = simulation.runUntil(11_000).result({ fromMs: 5000, deadlineMs: GOOD_MS });
    expect(good).toBeGreaterThan(0.9 * 1000);
  });

  test('serves polite clients beside one that keeps 500 requests open', () => {
    const simulation = new Simulation();
    const handler = simulation.pool(10, 50);
    simulation.closedLoop(500, 1000, { handler });
    const source = simulation.offer(50, 0, 15_000, { handler, key: oneOfNine(simulation) });
    expect(simulation.runUntil(16_000).result({ source, fromMs: 8000, deadlineMs: GOOD_MS }).share).toBe(1);
  });

  test('is found behind a route that answers nine in ten requests from a cache', () => {
    const simulation = new Simulation();
    const source = simulation.offer(600, 0, 10_000, { handler: simulation.pool(10, 50), timeoutMs: 1000 });
    simulation.offer(5400, 0, 10_000, { handler: simulation.pool(Infinity, 1) });
    const { good } = simulation.runUntil(11_000).result({ source, fromMs: 5000, deadlineMs: GOOD_MS });
    expect(good).toBeGreaterThan(0.9 * 1000);
  });

  test.each([1, 3])('is found when each request also takes %i ms of CPU', (cpuMs) => {
    const simulation = new Simulation();
    const [query, render] = [simulation.pool(10, 50), simulation.cpu(cpuMs)];
    simulation.readMs = 0.3;
    const source = greedyLoad(simulation, 200, 10_000, (end, work) => query(() => render(end, work), work));
    simulation.runUntil(11_000);
    expect(simulation.result({ deadlineMs: GOOD_MS }).good).toBeGreaterThan(0.85 * 2000);
    const { share } = simulation.result({ source, fromMs: FIRST_BACKLOG_MS, deadlineMs: GOOD_MS });
    expect(share).toBeGreaterThanOrEqual(0.98);
  });

  test('is found when the overload comes from the pool becoming slower', () => {
    const simulation = new Simulation();
    simulation.offer(300, 0, 13_000, { handler: simulation.pool(10, (nowMs) => (nowMs < 3000 ? 20 : 100)) });
    const { good } = simulation.runUntil(14_000).result({ fromMs: 8000, deadlineMs: GOOD_MS });
    expect(good).toBeGreaterThan(0.9 * 500);
  });

  test.each<[string, (simulation: Simulation) => Handler]>([
    ['streams', () => (_end, work) => void (work.streams = true)],
    ['long polls', (simulation) => simulation.pool(Infinity, 30_000)],
    ['handlers that never end', () => () => undefined],
  ])('is not used up by %s', (_, create) => {
    const simulation = new Simulation();
    const [handler, lasting] = [simulation.pool(10, 50), create(simulation)];
    simulation.burst(200, 1000, { handler: lasting });
    simulation.offer(10, 0, 45_000, { handler: lasting, key: oneOfNine(simulation) });
    simulation.offer(140, 0, 10_000, { handler });
    const source = simulation.offer(600, 10_000, 45_000, { handler });
    simulation.runUntil(46_000);
    expect(simulation.result({ toMs: 10_000 }).shed).toBe(0);
    expect(simulation.result({ source, deadlineMs: GOOD_MS }).good).toBeGreaterThan(0.8 * 7000);
  });
});

describe.each(POOLS)('a pool of %i connections at %i ms', (size, latencyMs) => {
  const capacity = (size * 1000) / latencyMs;
  // Long enough for 40 requests on each connection, 1,000 in all, and four seconds.
  const runMs = Math.max(40 * latencyMs, 1e6 / capacity, 4000);

  test.each(['fixed', 'uniform'] as const)(
    'keeps its throughput at three times the load, with %s latency',
    (shape) => {
      const simulation = new Simulation();
      const late = { fromMs: runMs / 2, deadlineMs: Math.max(GOOD_MS, 8 * latencyMs) };
      const handler = simulation.pool(size, latencyMs, shape);
      const source = greedyLoad(simulation, capacity, runMs, handler, { timeoutMs: late.deadlineMs });
      simulation.runUntil(runMs + late.deadlineMs);
      expect(simulation.result(late).good).toBeGreaterThan((0.9 * capacity * runMs) / 2000);
      expect(simulation.result({ ...late, source }).share).toBeGreaterThanOrEqual(0.98);
    },
  );

  test.each(SHAPES)(
    'refuses and delays nothing from a cold start at 0.7 times the load, with %s latency',
    (shape) => {
      const simulation = new Simulation();
      simulation.offer(0.7 * capacity, 0, runMs, { handler: simulation.pool(size, latencyMs, shape) });
      const { sent, shed, longestWaitMs } = simulation.runUntil(runMs).result();
      expect([sent > 600, shed, longestWaitMs < 1]).toEqual([true, 0, true]);
    },
  );

  test('refuses nothing of a page that loads 50 things at once', () => {
    const simulation = new Simulation();
    const handler = simulation.pool(size, latencyMs);
    simulation.offer(0.6 * capacity, 0, runMs, { handler });
    for (const share of [0, 0.3, 0.6]) simulation.burst(50, share * runMs, { handler });
    expect(simulation.runUntil(runMs).result().shed).toBe(0);
  });
});

describe.each(SHAPES)('with %s latency and no overload', (shape) => {
  test.each([
    [20, 100],
    [200, 1000],
    [20, 2000],
  ])('a dependency may slow from %i to %i ms', (beforeMs, afterMs) => {
    const simulation = new Simulation();
    const handler = simulation.pool(Infinity, (nowMs) => (nowMs < 5000 ? beforeMs : afterMs), shape);
    simulation.offer(200, 0, 20_000, { handler });
    expect(simulation.runUntil(20_000).result().shed).toBe(0);
  });

  test('a dependency that slows little by little costs few requests', () => {
    const simulation = new Simulation();
    const handler = simulation.pool(Infinity, (nowMs) => Math.min(500, 20 + nowMs / 40), shape);
    simulation.offer(200, 0, 30_000, { handler });
    expect(simulation.runUntil(40_000).result().share).toBeGreaterThan(0.97);
  });

  test.each([0.02, 0.1, 0.5])('a share of %f of the requests may take 2 s, and the rest 1 ms', (share) => {
    const simulation = new Simulation();
    simulation.offer(300 * share, 0, 20_000, { handler: simulation.pool(Infinity, 2000, shape) });
    simulation.offer(300 * (1 - share), 0, 20_000, { handler: simulation.pool(Infinity, 1, shape) });
    expect(simulation.runUntil(20_000).result().shed).toBe(0);
  });
});

describe.each([false, true])('5 ms of CPU for each request, with new connections: %s', (newConnections) => {
  const afterQuery = (simulation: Simulation): Handler => {
    const [query, render] = [simulation.pool(Infinity, 10), simulation.cpu(5)];
    return (end, work) => query(() => render(end, work), work);
  };
  const handlers: [string, (simulation: Simulation) => Handler][] = [
    ['at once', (simulation) => simulation.cpu(5)],
    ['after a query', afterQuery],
  ];

  test.each(handlers)('%s, the polite clients are served at three times the load', (_, create) => {
    const simulation = new Simulation();
    const source = greedyLoad(simulation, 200, 10_000, create(simulation), { newConnections });
    simulation.runUntil(11_000);
    expect(simulation.result({ deadlineMs: GOOD_MS }).good).toBeGreaterThan(0.75 * 2000);
    const { share } = simulation.result({ source, fromMs: FIRST_BACKLOG_MS, deadlineMs: GOOD_MS });
    expect(share).toBeGreaterThanOrEqual(0.98);
  });

  test.each(handlers)(
    '%s, nothing is refused at 0.7 times the load, with page loads and a long pause',
    (_, create) => {
      const simulation = new Simulation();
      const source = simulation.offer(140, 0, 20_000, { handler: create(simulation), newConnections });
      for (const atMs of [0, 5000, 10_000]) simulation.burst(50, atMs, source);
      simulation.loop.at(15_000, () => simulation.loop.useCpu(300));
      expect(simulation.runUntil(21_000).result().share).toBe(1);
    },
  );
});

test('pauses for garbage collection cost a service with no bottleneck nothing', () => {
  for (let seed = 1; seed <= 50; seed++) {
    const simulation = new Simulation(seed);
    const { loop } = simulation;
    simulation.offer(80, 0, 15_000, { handler: simulation.pool(Infinity, 1000, 'uniform'), timeoutMs: 3000 });
    for (let i = 0; i < 5; i++) loop.at(3000 + 1500 * i, () => loop.useCpu(250));
    expect(simulation.runUntil(20_000).result().share).toBe(1);
  }
});

describe('a pool of 10 connections at 50 ms that hangs', () => {
  function hang(simulation: Simulation, forMs: number, timeoutMs?: number) {
    simulation.loop.at(2000, () => (simulation.hangsUntilMs = 2000 + forMs));
    return simulation.offer(160, 0, forMs + 12_000, { handler: simulation.pool(10, 50), timeoutMs });
  }
  const started = ({ calls }: Simulation) =>
    calls.filter(({ sentMs, waitMs }) => sentMs >= 2000 && waitMs !== undefined).length;

  test('serves in time from 3 s after a hang of 5 s', () => {
    for (const simulation of simulations()) {
      hang(simulation, 5000, 1000);
      expect(simulation.runUntil(18_000).result({ fromMs: 10_000 }).share).toBeGreaterThanOrEqual(0.95);
    }
  });

  test.each([
    ['leave after a second', 1000, 300],
    ['never leave', undefined, 1000],
  ])('gets few more requests during a minute, from clients that %s', (_, timeoutMs, most) => {
    const simulation = new Simulation();
    hang(simulation, 60_000, timeoutMs);
    expect(started(simulation.runUntil(61_000))).toBeLessThan(most);
    expect(simulation.controller.stats()).toMatchObject({ overloaded: true });
  });

  test('is not taken for healed when a health check answers', () => {
    const simulation = new Simulation();
    hang(simulation, 60_000, 1000);
    for (let atMs = 0; atMs < 60_000; atMs += 1000)
      simulation.burst(1, atMs, { handler: simulation.pool(Infinity, 1), priority: 'high' });
    expect(started(simulation.runUntil(61_000))).toBeLessThan(500);
  });

  test('is given up for a new one, even if its requests never end', () => {
    const simulation = new Simulation();
    simulation.offer(160, 0, 2000, { handler: simulation.pool(10, 50), timeoutMs: 1000 });
    simulation.offer(160, 2000, 7000, { handler: () => undefined, timeoutMs: 1000 });
    simulation.offer(160, 7000, 15_000, { handler: simulation.pool(10, 50), timeoutMs: 1000 });
    expect(simulation.runUntil(16_000).result({ fromMs: 9000 }).share).toBe(1);
  });
});

describe('a small backlog', () => {
  function pageLoad(simulation: Simulation, atMs: number, spreadMs: number, handler: Handler) {
    for (let i = 0; i < 50; i++)
      simulation.burst(1, atMs + (i * spreadMs) / 50, { handler, newConnections: true });
  }

  describe.each<[string, number, (simulation: Simulation) => Handler]>([
    ['1 connection at 8 ms', 125, (simulation) => simulation.pool(1, 8)],
    ['2 connections at 50 ms', 40, (simulation) => simulation.pool(2, 50)],
    ['10 connections at 50 ms', 200, (simulation) => simulation.pool(10, 50)],
    ['5 ms of CPU', 200, (simulation) => simulation.cpu(5)],
  ])('behind %s', (_, capacity, create) => {
    test.each([100, 150, 200, 500])('is served whole when a page load arrives over %i ms', (spreadMs) => {
      for (const load of [0, 0.6])
        for (const simulation of simulations()) {
          const handler = create(simulation);
          simulation.offer(load * capacity, 0, 8000, { handler, key: oneOfNine(simulation) });
          pageLoad(simulation, 3000, spreadMs, handler);
          expect(simulation.runUntil(12_000).result().share).toBe(1);
        }
    });
  });

  test('is served whole after 3 s at three times the load, if its clients wait that long', () => {
    const simulation = new Simulation();
    simulation.offer(600, 0, 3000, { handler: simulation.pool(10, 50), timeoutMs: 10_000 });
    expect(simulation.runUntil(20_000).result().share).toBe(1);
  });

  test('is shed once it is too long to be a burst, even if no client leaves', () => {
    const simulation = new Simulation();
    simulation.offer(26, 0, 120_000, { handler: simulation.pool(2, 100) });
    const { shed, longestWaitMs } = simulation.runUntil(121_000).result();
    expect(shed).toBeGreaterThan(0);
    expect(longestWaitMs).toBeLessThan(10_030);
  });

  test('is served whole again after an overload has ended', () => {
    for (const simulation of simulations()) {
      const handler = simulation.pool(1, 8);
      simulation.offer(375, 0, 3000, { handler, timeoutMs: 1000 });
      simulation.offer(75, 3000, 25_000, { handler, key: oneOfNine(simulation) });
      pageLoad(simulation, 20_000, 150, handler);
      simulation.runUntil(30_000);
      expect(simulation.result({ toMs: 3000 }).shed).toBeGreaterThan(0);
      expect(simulation.result({ fromMs: 20_000 }).share).toBe(1);
    }
  });
});

describe('the queue', () => {
  const never: Handler = () => undefined;

  test('lets clients take turns, however many requests each has sent', () => {
    const simulation = new Simulation(1, { maxConcurrency: 1, maxWait: 5000 });
    const handler = simulation.pool(1, 10);
    for (const key of 'aaaaabbc') simulation.burst(1, 0, { handler, key: () => key });
    const byStart = simulation.runUntil(1000).calls.toSorted((a, b) => a.waitMs! - b.waitMs!);
    expect(byStart.map(({ source }) => source.key!()).join('')).toBe('aabcabaa');
  });

  test('is bounded, and drops the requests of the heaviest client', () => {
    const simulation = new Simulation(1, { maxConcurrency: 1, maxQueue: 10 });
    const heavy = simulation.burst(100, 0, { handler: never });
    const light = simulation.burst(3, 5, { handler: never, key: () => 'light' });
    simulation.runUntil(100);
    expect(simulation.controller.stats()).toMatchObject({ inFlight: 1, queued: 10 });
    expect([heavy, light].map((source) => simulation.result({ source }).shed)).toEqual([92, 0]);
  });

  test('starts no request whose client has left, and answers the rest when it closes', () => {
    const simulation = new Simulation(1, { maxConcurrency: 1, maxWait: 5000 });
    const handler = simulation.pool(1, 100);
    simulation.burst(1, 0, { handler });
    simulation.burst(5, 1, { handler, timeoutMs: 50 });
    simulation.burst(4, 2, { handler });
    simulation.runUntil(150).controller.close();
    simulation.loop.after(0, () => undefined);
    const outcomes = simulation.runUntil(1000).calls.map(({ status, waitMs }) => status ?? waitMs ?? 'left');
    expect(outcomes).toEqual([200, ...Array(5).fill('left'), 200, 503, 503, 503]);
  });
});
