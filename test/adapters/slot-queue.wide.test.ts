import { once } from 'node:events';
import { oneTarget, startApp, matrixTargets, type Target } from '../support/app';
import { openRequest } from '../support/open-request';
import { until } from '../support/until';

const SLOTS = {
  name: 'slots',
  key: 'global',
  algorithm: 'concurrency',
  limit: 1,
  window: '1m',
  maxWait: '1m',
};

/** An app whose handlers answer when the test says so. */
async function startQueue(target: Target, slots: object = {}) {
  const finishes: (() => void)[] = [];
  const seen = { requests: 0, decisions: 0 };
  const hourly = { name: 'hourly', key: () => (seen.requests++, 'all'), limit: 100, window: '1h' };
  const app = await startApp(
    target,
    { rules: [hourly, { ...SLOTS, ...slots }] },
    { handler: ({ send }) => new Promise<void>((end) => finishes.push(end)).then(() => send('ok')) },
  );
  app.limiter.on('decision', () => void seen.decisions++);
  const send = async (path: string, json?: unknown) => {
    const earlier = seen.requests;
    const request = openRequest(app, path, json);
    await until(() => seen.requests > earlier);
    return request;
  };
  const finishNext = async () => {
    await until(() => finishes.length > 0);
    finishes.shift()!();
  };
  const leave = async (request: { leave(): void }, index: number) => {
    const closed = once(app.arrived[index]!.res, 'close');
    request.leave();
    await closed;
  };
  const paths = () => app.handled.map(({ req }) => req.url);
  const used = async () => (await app.limiter.usage('all')).map(({ used }) => used);
  return { app, seen, send, finishNext, leave, paths, used };
}

describe.each(matrixTargets)('$name', (target) => {
  test('requests wait for a slot in order, and one that leaves gives up its turn uncharged', async () => {
    const { app, seen, send, finishNext, leave, paths, used } = await startQueue(target);
    const [a, first, b, later, c] = [
      await send('/a'),
      await send('/gone'),
      await send('/b', { text: 'hello' }),
      await send('/gone'),
      await send('/c'),
    ];
    await leave(first, 1);
    await leave(later, 3);
    expect([paths(), await used()]).toEqual([['/a'], [1, 1]]);
    for (const request of [a, b, c]) {
      await finishNext();
      expect(await request.status).toBe(200);
    }
    expect(paths()).toEqual(['/a', '/b', '/c']);
    expect(app.handled[1]!.body).toEqual({ text: 'hello' });
    await until(async () => (await used())[1] === 0);
    expect([await used(), seen.decisions, app.errors]).toEqual([[3, 0], 3, []]);
  });

  test('a request that finds no slot within maxWait gets a 429', async () => {
    const { app, send, paths } = await startQueue(target, { maxWait: 20 });
    await send('/a');
    await app.get().expect(429).expect('retry-after', '1');
    expect([paths(), app.errors]).toEqual([['/a'], []]);
  });

  test('a client that leaves after it has waited frees its slot', async () => {
    const { send, finishNext, leave, paths } = await startQueue(target, { release: 'response' });
    const [, b] = [await send('/a'), await send('/b'), await send('/c')];
    await finishNext();
    await until(() => paths().length === 2);
    await leave(b, 1);
    await until(() => paths().length === 3);
    expect(paths()).toEqual(['/a', '/b', '/c']);
  });
});

test('10,000 may wait, and a client that leaves gives up its place among them', async () => {
  const { app, send, leave } = await startQueue(oneTarget);
  await send('/a');
  await send('/b');
  const leaver = await send('/gone');
  const ended: unknown[] = [];
  const join = () => void app.limiter.consume('all').then(({ reason }) => ended.push(reason));
  for (let i = 0; i < 9998; i++) join();
  await app.get().expect(429);
  await leave(leaver, 2);
  join();
  await new Promise(setImmediate);
  expect(ended).toEqual([]);
  await app.get().expect(429);
});
