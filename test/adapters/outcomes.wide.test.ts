import { memoryStore } from 'rate-limiter-kit';
import { type App, oneTarget, startApp, matrixTargets } from '../support/app';
import type { Exchange } from '../support/framework';
import { openRequest } from '../support/open-request';
import { until } from '../support/until';

const LOGIN = { key: 'global', limit: 5, window: '15m', count: 'failed', blockFor: '15m' };
const ONE_AT_A_TIME = { key: 'global', algorithm: 'concurrency', limit: 1, window: '1m' };

const left = async (app: App) => (await app.limiter.peek('any', { cost: 0 })).remaining;
const answerByPath = ({ req, send }: Exchange) => send('done', Number(req.url!.slice(1)));

/** A handler that answers with the path's status once `open` is called. */
function gated() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  const seen = { closed: 0 };
  const before = ({ res }: Exchange) => void res.on('close', () => seen.closed++);
  return { open, seen, before, handler: (exchange: Exchange) => opened.then(() => answerByPath(exchange)) };
}

afterEach(() => jest.useRealTimers());

describe.each(matrixTargets)('$name', (target) => {
  test.each([
    ['all', 3],
    ['failed', 7],
    ['successful', 6],
    [async (status: number) => status === 500, 9],
  ])('count: %s', async (count, remaining) => {
    const app = await startApp(
      target,
      { key: 'global', limit: 10, window: '1h', count },
      { handler: answerByPath },
    );
    for (const status of [200, 200, 201, 399, 400, 401, 500]) await app.get({}, `/${status}`).expect(status);
    expect(await left(app)).toBe(remaining);
  });

  test.each([
    { count: 20, status: 401, blocks: 1, remaining: 0 },
    { count: 12, status: 200, blocks: 0, remaining: 5 },
  ])('of $count parallel logins that end in $status, 5 are handled, with $blocks blocks', async (row) => {
    const gate = gated();
    const app = await startApp(target, LOGIN, gate);
    const statuses = Promise.all(
      Array.from({ length: row.count }, () => openRequest(app, `/${row.status}`).status),
    );
    await until(() => gate.seen.closed + app.handled.length === row.count);
    gate.open();
    expect((await statuses).filter((status) => status !== 429)).toEqual(Array(5).fill(row.status));
    await until(() => gate.seen.closed === row.count);
    expect(await app.limiter.blocked()).toHaveLength(row.blocks);
    expect(await left(app)).toBe(row.remaining);
  });

  test('a hang-up is charged whatever count says, and frees its place', async () => {
    const gate = gated();
    const rules = [
      { name: 'login', ...LOGIN, count: () => false },
      { name: 'places', ...ONE_AT_A_TIME },
    ];
    const app = await startApp(target, { rules }, gate);
    const request = openRequest(app, '/200', { password: 'right' });
    await until(() => app.handled.length === 1);
    request.leave();
    await until(() => gate.seen.closed === 1);
    gate.open();
    await app.get({}, '/200').expect(200);
    await until(() => gate.seen.closed === 2);
    const { results } = await app.limiter.peek('any', { cost: { login: 0, places: 0 } });
    expect(results.map(({ remaining }) => remaining)).toEqual([4, 1]);
  });

  test('a place is freed when the handler throws', async () => {
    const app = await startApp(target, ONE_AT_A_TIME, { handler: () => Promise.reject(new Error('broken')) });
    expect(await app.statuses(2)).toEqual([500, 500]);
  });

  test('a place is renewed while its request lives, and freed for good when it ends', async () => {
    const gate = gated();
    const app = await startApp(
      target,
      { ...ONE_AT_A_TIME, store: memoryStore({ clock: () => Date.now() }) },
      gate,
    );
    jest.useFakeTimers({
      doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask', 'setTimeout', 'clearTimeout'],
    });
    const { status } = openRequest(app, '/200');
    await until(() => app.handled.length === 1);
    jest.advanceTimersByTime(150_000);
    expect(await openRequest(app, '/200').status).toBe(429);
    gate.open();
    expect(await status).toBe(200);
    await until(() => gate.seen.closed === 2);
    jest.advanceTimersByTime(20_000);
    expect(await left(app)).toBe(1);
  });

  test.each(['all', 'successful'])(
    'settle works after the response has ended, with count: %s',
    async (count) => {
      const app = await startApp(target, { key: 'global', limit: 100, window: '1h', cost: 10, count });
      await app.statuses(2);
      await app.handled[0]!.decision!.settle(3);
      await app.handled[1]!.decision!.settle(40);
      expect(await left(app)).toBe(57);
    },
  );
});

describe('in any framework', () => {
  const target = oneTarget;

  test('a success clears the failures, and lockouts grow', async () => {
    const clock = { nowMs: 1e12 };
    const guard = { key: () => 'ann', limit: 2, lockout: ['1m', '15m'], resetOnSuccess: true };
    const store = memoryStore({ clock: () => clock.nowMs });
    const app = await startApp(
      target,
      { ...LOGIN, blockFor: undefined, ...guard, store },
      { handler: answerByPath },
    );
    for (const status of [401, 200, 401, 200]) await app.get({}, `/${status}`).expect(status);
    for (const seconds of [60, 900]) {
      for (const status of [401, 401]) await app.get({}, `/${status}`).expect(status);
      await app.get({}, '/200').expect(429).expect('retry-after', `${seconds}`);
      clock.nowMs += seconds * 1000;
    }
  });

  test('a count function that throws keeps the charge and warns', async () => {
    const app = await startApp(target, { ...LOGIN, count: () => Promise.reject(new Error('broken')) });
    await app.get().expect(200);
    await until(() => app.warnings.length > 0);
    expect([app.warnings[0]!.code, await left(app)]).toEqual(['COUNT_FAILED', 4]);
  });

  test('a shadow rule is in no header and no refusal', async () => {
    const trial = { name: 'trial', limit: 0, window: '1m', mode: 'shadow' };
    const app = await startApp(target, {
      headers: 'both',
      rules: [trial, { name: 'real', limit: 1, window: '1m' }],
    });
    for (const status of [200, 429]) {
      const { headers, text } = await app.get().expect(status).expect('x-ratelimit-limit', '1');
      expect(JSON.stringify([headers, text])).not.toContain('trial');
    }
    const alone = await startApp(target, { headers: 'both', ...trial });
    expect(Object.keys((await alone.get().expect(200)).headers).join()).not.toMatch(/ratelimit|retry/);
  });
});
