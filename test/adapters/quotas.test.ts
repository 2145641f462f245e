import { memoryStore } from 'rate-limiter-kit';
import { matrixTargets, startApp } from '../support/app';

const NOW_MS = Date.parse('2025-02-26T21:00Z');
const MONTHLY = {
  name: 'monthly',
  key: 'attr:org',
  algorithm: 'calendar-window',
  window: 'month',
  limit: 'attr:quota',
  anchor: 'attr:anchor',
  timeZone: 'attr:zone',
  notifyAt: 1,
};
const ACME = { org: 'acme', quota: 2, anchor: '2024-10-31T10:00', zone: 'Europe/Paris' };

const limitHeaders = ({ headers }) =>
  Object.keys(headers).filter((name) => /ratelimit|retry-after/.test(name));

describe.each(matrixTargets)('$name', (target) => {
  /** A request's `x-customer` header holds what differs from `ACME`. */
  const start = (rules: object[], handler?) =>
    startApp(
      target,
      {
        rules,
        headers: 'both',
        store: memoryStore({ clock: () => NOW_MS }),
        attrs: (request) => ({
          ...ACME,
          ...JSON.parse(`${target.headersOf(request)['x-customer'] ?? '{}'}`),
        }),
      },
      { handler },
    );
  const customer = (attrs: object) => ({ 'x-customer': JSON.stringify(attrs) });

  test('a spent quota gives the true wait, its usage and one notice', async () => {
    const app = await start([MONTHLY], async ({ decision, send }) => {
      await decision.settle(3);
      send(JSON.stringify(await app.limiter.usage(decision.request)));
    });
    const notices: unknown[] = [];
    app.limiter.on('threshold', (notice) => notices.push(notice));
    const admitted = await app.get().expect(200).expect('x-ratelimit-limit', '2');
    expect(JSON.parse(admitted.text)).toMatchObject([{ key: 'acme', limit: 2, used: 3, remaining: 0 }]);
    expect(app.handled[0]!.decision!.attrs).toEqual(ACME);
    await app.get().expect(429).expect('retry-after', '129600').expect('ratelimit', '"monthly";r=0;t=129600');
    expect(notices).toEqual([{ rule: 'monthly', key: 'acme', threshold: 1, used: 3, limit: 2, attrs: ACME }]);
  });

  test('no header shows an unlimited rule', async () => {
    const app = await start([MONTHLY, { name: 'posts', match: { method: 'POST' }, limit: 5, window: '1m' }]);
    const unlimited = customer({ quota: 'unlimited' });
    expect(limitHeaders(await app.get(unlimited).expect(200))).toEqual([]);
    const { headers } = await app.client().post('/').set(unlimited).expect(200);
    expect(headers).toMatchObject({
      'x-ratelimit-limit': '5',
      ratelimit: '"posts";r=4;t=60',
      'ratelimit-policy': '"posts";q=5;w=60',
    });
    await app.limiter.block('acme', '1m');
    expect(limitHeaders(await app.get(unlimited).expect(429))).toEqual(['retry-after']);
  });

  test('a bad value goes to the error handler, and charges nothing', async () => {
    const app = await start([MONTHLY]);
    const faults = [{ quota: -1 }, { anchor: 'soon' }, { zone: 'Mars/Olympus' }];
    expect(await app.statuses(faults.map(customer))).toEqual([500, 500, 500]);
    expect(app.errors).toMatchObject(
      ['limit', 'anchor', 'timeZone'].map((option) => ({ code: 'INVALID_RESULT', option })),
    );
    await app.get().expect(200).expect('x-ratelimit-remaining', '1');
  });
});
