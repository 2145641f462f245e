import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { memoryStore } from 'rate-limiter-kit';
import request from 'supertest';
import { createApp as login } from '../../examples/policies/login';
import { createApp as plans } from '../../examples/policies/plans';
import type { Example, Storage } from '../../examples/policies/serve';
import { createApp as shadow } from '../../examples/policies/shadow';
import { createApp as soft } from '../../examples/policies/soft';
import { createApp as tokens } from '../../examples/policies/tokens';
import { DAY, MINUTE, SECOND, START_MS } from '../stores/timeline';
import { until } from '../support/until';

const stops: (() => unknown)[] = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

const times = <T>(count: number, value: T): T[] => Array(count).fill(value);
const atOnce = <T>(count: number, send: () => PromiseLike<T>) =>
  Promise.all(Array.from({ length: count }, send));

async function inTurn(count: number, send: () => PromiseLike<{ status: number }>) {
  const statuses = [];
  while (statuses.length < count) statuses.push((await send()).status);
  return statuses;
}

async function start(createApp: (storage: Storage) => Example) {
  const clock = { nowMs: START_MS };
  const { app, limiter } = createApp({
    store: memoryStore({ clock: () => clock.nowMs }),
    storeTimeout: '10s',
  });
  const server = app.set('trust proxy', 1).listen(0, '127.0.0.1');
  await once(server, 'listening');
  stops.push(() => (server.close().closeAllConnections(), limiter.close()));
  const seen = { closed: 0 };
  server.on('request', (_req, res) => res.on('close', () => seen.closed++));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { clock, limiter, url, seen, http: request(url) };
}

describe('plans', () => {
  const free = { 'x-api-key': 'free-key' };

  test('a refusal by the burst or the quota uses up nothing, and an upgrade keeps the usage', async () => {
    const { http, clock } = await start(plans);
    const get = () => http.get('/').set(free);
    for (let second = 0; second < 4; second++, clock.nowMs += SECOND)
      expect(await inTurn(6, get)).toEqual([...times(5, 200), 429]);
    const refused = await get().expect(429).expect('retry-after', '86396');
    expect(refused.body['violated-policies']).toEqual(['daily']);
    await http.post('/upgrade').set(free).expect(204);
    await get().expect(200, { burst: 49, daily: 9979, site: 499 });
    clock.nowMs = START_MS + DAY;
    await get().expect(200, { burst: 49, daily: 9999, site: 499 });
  });

  test('callers without a known key are counted by address', async () => {
    const { http } = await start(plans);
    expect(await inTurn(4, () => http.get('/'))).toEqual([200, 200, 200, 429]);
    await http.get('/').set('x-api-key', 'made-up').expect(429);
    await http.get('/').set('x-forwarded-for', '192.0.2.1').expect(200, { anonymous: 2, site: 496 });
    await http.get('/').set('x-api-key', 'paid-key').expect(200, { burst: 49, daily: 9999, site: 495 });
  });

  test('the ceiling holds for everyone', async () => {
    const { http, limiter, clock } = await start(plans);
    await limiter.consume({ ip: '192.0.2.1', attrs: {} }, { cost: { site: 500 } });
    expect((await http.get('/').set(free).expect(429)).body['violated-policies']).toEqual(['site']);
    await http.get('/').expect(429);
    clock.nowMs += SECOND;
    await http.get('/').set(free).expect(200, { burst: 4, daily: 19, site: 499 });
  });
});

describe('tokens', () => {
  const ann = { 'x-api-key': 'ann' };

  test('less than the estimate is given back, and more is a debt to wait out', async () => {
    const totals = [300, 8700, 0];
    const { http, limiter, clock } = await start((storage) =>
      tokens(storage, async function* () {
        yield { text: 'Hi', tokens: totals.shift()! };
      }),
    );
    await http.post('/chat').set(ann).expect(200, 'Hi');
    expect((await limiter.peek('ann', { cost: 0 })).results[0]!.remaining).toBe(5700);
    await http.post('/chat').set(ann).expect(200);
    await http.post('/chat').set(ann).expect(429).expect('retry-after', '40');
    clock.nowMs += 40 * SECOND;
    await http.post('/chat').set(ann).expect(200);
  });

  test('a late give-back credits nothing', async () => {
    const { limiter, clock } = await start(tokens);
    const late = await limiter.consume('ann');
    clock.nowMs += MINUTE;
    const timely = await limiter.consume('ann');
    await late.settle(0);
    await timely.settle(600);
    expect((await limiter.peek('ann', { cost: 0 })).results[0]!.remaining).toBe(5400);
  });

  test('a stream is cut off one chunk after the budget is spent', async () => {
    const { http, limiter } = await start((storage) =>
      tokens(storage, async function* () {
        for (;;) yield { text: '.', tokens: 1000 };
      }),
    );
    await http.post('/chat').set(ann).expect(200, '.......');
    expect((await limiter.usage('ann'))[0]!.used).toBe(7000);
  });

  test('three streams at once; an end, a hang-up or a lapsed lease frees a place', async () => {
    const finishes: (() => void)[] = [];
    const { url, limiter, clock, seen } = await start((storage) =>
      tokens(storage, async function* () {
        yield { text: 'Hi', tokens: 1 };
        await new Promise<void>((resolve) => finishes.push(resolve));
      }),
    );
    const open = () => fetch(`${url}/chat`, { method: 'POST', headers: ann });
    // A holder that never releases or renews, as when its process has died.
    await limiter.consume('ann');
    const [first, second] = [await open(), await open()];
    const expectOnePlace = async () => {
      const closed = seen.closed;
      expect(await inTurn(2, open)).toEqual([200, 429]);
      await until(() => seen.closed > closed);
    };
    expect(await inTurn(1, open)).toEqual([429]);
    clock.nowMs += 20 * SECOND;

    finishes[0]!();
    await first.text();
    await until(() => seen.closed === 2);
    await expectOnePlace();
    await second.body!.cancel();
    await until(() => seen.closed === 4);
    // The model still works for the client that has left.
    finishes[1]!();
    await until(async () => (await limiter.peek('ann')).allowed);
    await expectOnePlace();
    clock.nowMs += 10 * SECOND;
    await expectOnePlace();
  });
});

describe('login', () => {
  const RIGHT = 'correct horse';
  const [HOME, STRANGER] = ['192.0.2.1', '198.51.100.1'];

  /** Passwords are checked only once `open` is called. */
  async function startGated() {
    let open!: () => void;
    const opened = new Promise<void>((resolve) => (open = resolve));
    const checked: string[] = [];
    const example = await start((storage) =>
      login(storage, async (account, password) => (checked.push(account), await opened, password === RIGHT)),
    );
    const attempt = (password: string, account = 'ann', address = HOME) =>
      example.http.post('/login').set('x-forwarded-for', address).type('form').send({ account, password });
    return { ...example, open, checked, attempt };
  }

  async function startOpen() {
    const example = await startGated();
    example.open();
    /** The number of guesses that reach the password check. `target` gives each one's account and address. */
    const guess = async (count: number, target: (i: number) => [string, string]) => {
      let i = 0;
      const statuses = await inTurn(count, () => example.attempt('guess', ...target(i++)));
      expect(statuses.filter((status) => status !== 401 && status !== 429)).toEqual([]);
      return statuses.filter((status) => status === 401).length;
    };
    return { ...example, guess };
  }

  test('four wrong passwords, one right, one wrong and one right give no 429', async () => {
    const { attempt } = await startOpen();
    for (const password of [...times(4, 'typo'), RIGHT, 'typo', RIGHT])
      await attempt(password).expect(password === RIGHT ? 200 : 401);
  });

  test('one address that tries 100 accounts gets 30 guesses, even if it signs in between them', async () => {
    const { attempt, guess } = await startOpen();
    expect(await guess(29, (i) => [`user${i}`, STRANGER])).toBe(29);
    await attempt(RIGHT, 'mallory', STRANGER).expect(200);
    expect(await guess(71, (i) => [`user${29 + i}`, STRANGER])).toBe(1);
    await attempt(RIGHT, 'user0').expect(200);
  });

  test('100 addresses that try one account get 20 guesses, and its owner still signs in', async () => {
    const { attempt, guess, clock } = await startOpen();
    await attempt(RIGHT).expect(200);
    expect(await guess(50, (i) => ['ann', `203.0.113.${i}`])).toBe(20);
    await attempt(RIGHT).expect(200);
    expect(await guess(50, (i) => ['Ann ', `203.0.113.${50 + i}`])).toBe(0);
    await attempt(RIGHT, 'ann', '192.0.2.2').expect(429).expect('retry-after', '900');
    clock.nowMs += 15 * MINUTE;
    await attempt(RIGHT, 'ann', '192.0.2.2').expect(200);
  });

  test("a stranger's lockouts grow, their own login clears nothing, and the owner is not locked out", async () => {
    const { attempt, guess, clock } = await startOpen();
    for (const seconds of [60, 900, 3600, 3600]) {
      expect(await guess(4, () => ['ann', STRANGER])).toBe(4);
      await attempt(RIGHT, 'mallory', STRANGER).expect(200);
      expect(await guess(2, () => ['ann', STRANGER])).toBe(1);
      await attempt(RIGHT, 'ann', `203.0.113.${seconds % 256}`).expect(200);
      await attempt(RIGHT, 'ann', STRANGER).expect(429).expect('retry-after', `${seconds}`);
      clock.nowMs += seconds * SECOND;
    }
  });

  test('support unlocks one account by name, or by name and address', async () => {
    const { attempt, guess, limiter } = await startOpen();
    const addresses = [HOME, '2001:db8::1', '192.0.2.2', '192.0.2.3'];
    expect(await guess(20, (i) => ['ann', addresses[i % 4]!])).toBe(20);
    expect(await guess(5, () => ['anna', HOME])).toBe(5);
    await attempt(RIGHT, 'ann', STRANGER).expect(429);
    await limiter.unlock('ann');
    for (const address of addresses) await attempt(RIGHT, 'ann', address).expect(200);
    await attempt(RIGHT, 'anna').expect(429);
    await limiter.reset({ ip: HOME, attrs: { account: 'anna' } });
    await attempt(RIGHT, 'anna').expect(200);
  });

  test.each([
    { count: 20, password: 'guess', blocks: 1, next: 429 },
    { count: 12, password: RIGHT, blocks: 0, next: 200 },
  ])('of $count parallel tries of "$password" 5 are checked, with $blocks blocks', async (row) => {
    const { attempt, open, checked, seen, limiter } = await startGated();
    const answers = atOnce(row.count, () => attempt(row.password));
    await until(() => seen.closed + checked.length === row.count);
    open();
    await answers;
    expect(checked).toHaveLength(5);
    await attempt(RIGHT).expect(row.next);
    expect(await limiter.blocked()).toHaveLength(row.blocks);
  });

  test('a client that hangs up is charged', async () => {
    const { attempt, open, checked, seen } = await startGated();
    const tries = Array.from({ length: 5 }, () => attempt(RIGHT));
    for (const pending of tries) pending.end(() => undefined);
    await until(() => checked.length === 5);
    for (const pending of tries) pending.abort();
    await until(() => seen.closed === 5);
    open();
    await attempt(RIGHT).expect(429);
  });
});

test('shadow: the proposed rule refuses nobody, and reports whom it would have refused', async () => {
  const lines: string[] = [];
  const { http } = await start((storage) => shadow(storage, (line) => lines.push(line)));
  expect(await inTurn(10, () => http.get('/').expect('x-ratelimit-limit', '10'))).toEqual(times(10, 200));
  expect(lines).toEqual(times(7, 'proposed would refuse 127.0.0.1'));
  expect((await http.get('/').expect(429)).body['violated-policies']).toEqual(['current']);
});

test('soft: the decision and the events tell of the overdraft, and then the limit is hard', async () => {
  const lines: string[] = [];
  const { http, clock } = await start((storage) => soft(storage, (line) => lines.push(line)));
  for (const overLimit of [...times(5, false), true, true]) await http.get('/').expect(200, { overLimit });
  await http.get('/').expect(429).expect('retry-after', '60');
  clock.nowMs += MINUTE;
  expect(await inTurn(6, () => http.get('/'))).toEqual([...times(5, 200), 429]);
  expect(lines).toEqual(times(2, '127.0.0.1 is on its overdraft'));
});
