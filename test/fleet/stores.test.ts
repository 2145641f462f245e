import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Store } from 'rate-limiter-kit';
import { adminOf } from '../../packages/limiter/src/admin/admin';
import { watchFigures } from '../../packages/monitor/src/dashboard/figures';
import { MOST_SILENT } from '../../packages/monitor/src/dashboard/figures/fleet/head';
import { FILED_BOUNDS, OPEN_BOUNDS } from '../../packages/monitor/src/dashboard/figures/fleet/slice-format';
import { remoteStores, type StoreUnderTest } from '../support/stores';
import { documentsOf, HOUR_MS, member, MINUTE_MS, START_MS, sightingsOf } from './rig';

const PLANS = {
  rules: [
    {
      name: 'burst',
      limit: { by: 'plan', values: { free: 2, paid: 50 } },
      window: '1h',
      key: 'header:x-api-key',
    },
    { name: 'daily', algorithm: 'calendar-window', limit: 900, window: 'day', key: 'attr:account', cost: 7 },
  ],
};
const customer = (account: string, plan: string) => ({
  headers: { 'x-api-key': `secret-of-${account}` },
  attrs: { account, plan, name: `${account} Inc.`, token: 'secret-token' },
});
const rulesNamed = (...names: string[]) => ({
  rules: names.map((name) => ({ name, limit: 9, window: '1h' })),
});

let nowMs: number;
let store: Store;
const startOn = ({ create }: StoreUnderTest) =>
  beforeEach(() => {
    nowMs = START_MS;
    store = create(() => nowMs);
  });

const read = async (...names: string[]) => (await documentsOf(store).read('fleet', names, 5000)).texts;
const write = (name: string, text?: string) => documentsOf(store).write('fleet', [{ name, text }], 5000);
async function load(file: string) {
  const fixture = JSON.parse(readFileSync(join(__dirname, file), 'utf8'));
  nowMs = fixture.nowMs;
  for (const [name, content] of Object.entries(fixture.documents))
    await write(name, typeof content === 'string' ? content : JSON.stringify(content));
}
async function stored() {
  const { id } = JSON.parse((await read('limiters'))[0]!).limiters[0];
  const head = JSON.parse((await read(`${id}:head`))[0]!);
  const slices: string[] = head.slices.map(({ kind, startMs }) => `${id}:${kind}:${startMs}`);
  return { id, head, slices };
}

describe.each(remoteStores)('$name', (each) => {
  startOn(each);

  test('adds up processes that report at the same moment, and says which report', async () => {
    const members = [member(store), member(store), member(store)];
    for (const [i, { send }] of members.entries()) await send('ann', i + 2);
    await Promise.all(members.map(({ report }) => report()));
    const { traffic, clients, coverage } = await members[0]!.figures.read('5m');
    expect(traffic.totals).toMatchObject({ admitted: 3, refused: 6 });
    expect(clients.heaviest.rows).toMatchObject([{ key: 'ann', count: 9 }]);
    expect(clients.refused).toMatchObject({
      rows: [{ reason: 'limit', count: 6 }],
      clients: 1,
      approximate: false,
    });
    expect(coverage).toMatchObject({ scope: 'fleet', asOfMs: nowMs, notes: [] });
    expect(coverage.processes.map(({ pid }) => pid)).toEqual([process.pid, process.pid, process.pid]);

    await members[2]!.limiter.close();
    expect((await members[0]!.figures.read('5m')).coverage.processes).toHaveLength(2);
  });

  test('everything that it writes expires', async () => {
    const { send, report, limiter } = member(store);
    for (let i = 0; i < 2; i++) {
      nowMs += 2 * MINUTE_MS;
      await send('ann');
      await report();
    }
    const written = jest.spyOn(documentsOf(store), 'write');
    nowMs += 45 * MINUTE_MS;
    await send('ann');
    await limiter.close();
    const writes = written.mock.calls.flatMap(([, each]) => each).filter(({ text }) => text !== undefined);
    expect(writes.map(({ name }) => name.split(':')[1] ?? name)).toEqual(
      expect.arrayContaining(['limiters', 'head', 'revision', 'open', '1h', '24h']),
    );
    expect(writes.filter(({ lifeMs }) => !(lifeMs! > 0 && lifeMs! <= 27 * HOUR_MS))).toEqual([]);
  });

  test('opens the figures that format 1 wrote, and adds to them', async () => {
    await load('format-1.json');
    const { figures, send, report, total, warnings } = member(store, PLANS);
    const { traffic, clients, coverage } = await figures.read('1h');
    expect(traffic.totals).toMatchObject({ admitted: 3, refused: 2, shedLow: 1 });
    expect(clients.refused.rows).toMatchObject([
      { key: 'tiny', reason: 'overload', count: 1 },
      { label: 'tiny Inc.', reason: 'limit', count: 1 },
    ]);
    const overload = { limit: 12, inFlight: 11, queued: 4, overloaded: true };
    expect(coverage.processes).toContainEqual(expect.objectContaining({ host: 'web-1', pid: 41, overload }));
    expect((await sightingsOf(figures, 'acme'))[0]!.counters[0]!.limit).toBe(50);
    await send(customer('acme', 'paid'));
    await report();
    expect([await total('5m'), await total('24h'), warnings]).toEqual([6, 6, []]);
  });

  test('opens the refusals, shared rows and outages that format 1.1 wrote', async () => {
    await load('format-1.1.json');
    const { figures } = member(store);
    const { traffic, clients } = await figures.read('5m');
    expect(traffic.spans.outage.at(-1)).toBe(true);
    expect(clients.heaviest.rows).toMatchObject([{ key: '192.0.2.1', label: null, shared: true, count: 4 }]);
    expect(await sightingsOf(figures, '192.0.2.1')).toContainEqual(
      expect.objectContaining({
        label: 'Ann',
        refusal: { reason: 'limit', rule: 'default', key: '192.0.2.1' },
      }),
    );
  });

  test('opens the versions, notes and changes of rules that format 1.2 wrote', async () => {
    await load('format-1.2.json');
    const { figures, report } = member(store, rulesNamed('api'));
    await report();
    const { traffic, coverage } = await figures.read('5m');
    expect(traffic.ruleChanges).toEqual([traffic.steps - 1]);
    expect(coverage.processes.find(({ host }) => host === 'web-1')!.rules).toEqual({
      stored: { name: 'api', version: 2 },
      notes: ['Rule "login" is skipped.'],
    });
  });
});

// A store gives the fleet only its documents, so the rest is the same on each.
describe('on one store', () => {
  startOn(remoteStores.find(({ name }) => name === 'SQLite')!);

  test('each period holds its own span, in totals and lists alike', async () => {
    const [a, b] = [member(store), member(store)];
    for (const agoMs of [30 * HOUR_MS, 20 * HOUR_MS, 2 * HOUR_MS, 50 * MINUTE_MS, 4 * MINUTE_MS, 40_000, 0]) {
      nowMs = START_MS + 30 * HOUR_MS - agoMs;
      await a.send('ann');
      await a.report();
      // This one reports only at the end, unless its timer comes first.
      await b.send('bob');
    }
    await b.report();
    for (const [period, each] of [
      ['5m', 3],
      ['1h', 4],
      ['24h', 6],
    ] as const) {
      const { traffic, clients } = await a.figures.read(period);
      expect(traffic.totals.admitted + traffic.totals.refused).toBe(2 * each);
      expect(clients.heaviest.rows.map(({ count }) => count)).toEqual([each, each]);
      expect(traffic.rules[0]!.series.admitted!.reduce((sum, count) => sum + count)).toBe(
        traffic.totals.admitted,
      );
    }
  });

  test('keeps the history over deploys that change the rules, and keeps two limiters apart', async () => {
    const other = member(store, rulesNamed('login'));
    await other.send('eve', 7);
    await other.report();
    for (const names of [['a'], ['a', 'b'], ['b', 'c']]) {
      const { send, limiter } = member(store, rulesNamed(...names));
      await send('ann');
      await limiter.close();
    }
    expect([await member(store, rulesNamed('c')).total(), await other.total()]).toEqual([3, 7]);
  });

  test('counts a request once, however many dashboards the limiter has', async () => {
    const { limiter, send, report, total } = member(store);
    const local = watchFigures(adminOf(limiter));
    watchFigures(adminOf(limiter), { fleet: true });
    await send('ann', 2);
    await limiter.close();
    await report();
    expect([await total(), (await local.read('5m')).traffic.totals.admitted]).toEqual([2, 2]);
  });

  test("tells another process a client's label, keys and terms, and stores no secret", async () => {
    const [a, b] = [member(store, PLANS, 'attr:name'), member(store, PLANS)];
    await a.send(customer('acme', 'paid'));
    await a.send(customer('tiny', 'free'), 3);
    await a.report();
    expect((await b.figures.read('1h')).clients.refused.rows).toMatchObject([
      { label: 'tiny Inc.', rule: 'burst' },
    ]);
    expect(await sightingsOf(b.figures, 'acme')).toMatchObject([
      {
        label: 'acme Inc.',
        atMs: nowMs,
        refused: false,
        counters: [
          { rule: 'burst', key: expect.stringMatching(/^~h:/), limit: 50, capacity: 50, windowMs: HOUR_MS },
          { rule: 'daily', key: 'acme', cost: 7, calendar: { period: 'day' } },
        ],
      },
    ]);
    expect((await read(...(await stored()).slices)).join()).not.toContain('secret');
  });

  test('a crash loop leaves a bounded list of processes, and every request', async () => {
    for (let i = 0; i < MOST_SILENT + 20; i++) {
      const { send, limiter } = member(store);
      await send('ann');
      await limiter.close();
    }
    expect((await stored()).head.processes).toHaveLength(MOST_SILENT + 1);
    expect(await member(store).total()).toBe(MOST_SILENT + 20);
  });

  test('a whole fleet that closes at once loses nothing', async () => {
    const members = Array.from({ length: 25 }, () => member(store));
    await Promise.all(members.map(({ send }) => send('ann')));
    await Promise.all(members.map(({ limiter }) => limiter.close()));
    expect(await member(store).total()).toBe(25);
  });

  test('a flood of long, unique keys leaves exact totals in bounded documents', async () => {
    const { send, report, figures, total } = member(store, {}, () => 'é'.repeat(500));
    for (let round = 0; round < 4; round++) {
      await Promise.all(Array.from({ length: 1500 }, (_, i) => send(`${round}-${i}-`.padEnd(128, '鍵'))));
      await send('heavy', 20);
      await report();
      nowMs += 30_000;
    }
    const { slices } = await stored();
    for (const [i, text] of (await read(...slices)).entries()) {
      const { bytes } = slices[i]!.includes(':open:') ? OPEN_BOUNDS : FILED_BOUNDS;
      expect(Buffer.byteLength(text!)).toBeLessThanOrEqual(bytes);
    }
    const { heaviest } = (await figures.read('1h')).clients;
    expect([heaviest.rows[0]!.key, heaviest.rows[0]!.count, heaviest.approximate]).toEqual([
      'heavy',
      80,
      true,
    ]);
    expect(heaviest.clients).toBeGreaterThanOrEqual(1500);
    expect(await total('1h')).toBe(6080);
  });

  test('a refresh is one call, which fetches no filed slice again', async () => {
    const { send, report, limiter, figures } = member(store);
    for (let i = 0; i < 12; i++) {
      nowMs += 5 * MINUTE_MS;
      await send('ann');
      await report();
    }
    await limiter.close();
    await figures.read('1h');
    const reads = jest.spyOn(documentsOf(store), 'read');
    expect((await figures.read('1h')).clients.heaviest.rows[0]!.count).toBe(12);
    expect(reads.mock.calls.map(([, names]) => names.length)).toEqual([3]);
  });

  test.each(['{"v":1,"steps":7', '{"v":1,"steps":7}', 'null'])(
    'goes on after damage, and says so: %s',
    async (text) => {
      const { send, report, figures, total, warnings } = member(store);
      for (const part of ['slice', 'head']) {
        await send('ann');
        await report();
        const { id, slices } = await stored();
        await write(part === 'head' ? `${id}:head` : slices[0]!, text);
        expect((await member(store).figures.read('5m')).coverage.notes).toEqual([
          expect.stringMatching(/too low/),
        ]);
        await send('ann', 2);
        await report();
        expect(await total()).toBe(2);
      }
      expect((await figures.read('5m')).coverage.notes).toEqual([expect.stringMatching(/too low/)]);
      expect(warnings.map(({ code }) => code)).toEqual(['FLEET_FIGURES_LOST']);
    },
  );

  test('leaves a newer format alone, and says to upgrade', async () => {
    const { send, report, figures, warnings } = member(store);
    await report();
    const { id } = await stored();
    await write(`${id}:head`, '{"v":2}');
    await send('ann');
    for (let i = 0; i < 7; i++) await report();
    expect(await read(`${id}:head`)).toEqual(['{"v":2}']);
    expect(warnings).toEqual([
      { code: 'FLEET_REPORT_FAILED', message: expect.stringMatching(/format 2.*Upgrade/) },
    ]);
    expect(await figures.read('5m')).toMatchObject({
      coverage: { scope: 'outage', notes: [expect.stringMatching(/format 2/)] },
      traffic: { totals: { admitted: 1 } },
    });
  });
});
