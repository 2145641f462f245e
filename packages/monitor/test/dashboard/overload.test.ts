import { createServer } from 'node:http';
import { dashboard } from 'rate-limiter-kit/dashboard';
import type { Call } from '../../src/dashboard/protocol';
import { busyApp } from '../busy-app';
import { call, listen } from './rig';

/** The client "acme" has had two requests shed. */
async function afterShedding(options: object = {}, overload: object = {}) {
  const { limiter, send, hold } = await busyApp(options, overload);
  limiter.on('warning', () => undefined);
  const url = await listen(createServer(dashboard(limiter, { authorize: () => true, label: 'attr:name' })));
  const ask = async (body: Call) => (await call(url, body).expect(200)).body;
  await hold();
  for (const plan of ['paid', 'trial']) expect(await send('acme', plan)).toBe(503);
  return {
    overview: await ask({ action: 'overview', period: '1h' }),
    lookUp: (text: string) => ask({ action: 'lookup', client: { text } }),
  };
}

test('lists a shed client by the key of the option, and blames no rule or store', async () => {
  const rules = [{ name: 'slots', algorithm: 'concurrency', limit: 5, window: '1m', release: 'handler' }];
  const { overview, lookUp } = await afterShedding({ rules });
  expect(overview.traffic.totals).toMatchObject({
    refused: 2,
    shedHigh: 1,
    shedNormal: 1,
    shedLow: 0,
    unavailable: 0,
  });
  expect(overview.clients.refused.rows).toEqual([
    { key: 'acme', keyRule: null, rule: null, reason: 'overload', label: 'acme <b>Inc.', count: 2 },
  ]);
  expect((await lookUp('acme')).verdict.text).toMatch(/^Shed under overload/);
  expect([overview.traffic.all.shed.at(-1), overview.traffic.spans.overload.at(-1)]).toEqual([2, true]);
});

test.each([
  ['attr:org', 'acme'],
  ['attr:org', 'ACME <b>inc.'],
  ['header:x-org', 'acme'],
  ['ip', '127.0.0.1'],
])('with no rules and the key %s, a look-up of %s finds what was shed', async (key, text) => {
  const { lookUp } = await afterShedding({}, { key });
  expect(await lookUp(text)).toMatchObject({
    verdict: { tone: 'refused', text: expect.stringMatching(/^Shed under overload/) },
    rows: [],
  });
  expect((await lookUp('other')).verdict.text).toMatch(/no such request is remembered/);
});

test('a shed request whose key failed is listed as an unknown client', async () => {
  const key = () => {
    throw new Error('No session.');
  };
  const { overview } = await afterShedding({}, { key });
  expect(overview.clients.refused.rows).toMatchObject([{ key: null, reason: 'overload', count: 2 }]);
});
