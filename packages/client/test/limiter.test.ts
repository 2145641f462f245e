import { createServer, type ServerResponse } from 'node:http';
import { createLimiter, type Limiter, type Rule } from 'rate-limiter-kit';
import { withRetry } from 'rate-limiter-kit/client';
import { until } from '../../../test/support/until';
import { listen, refusal, reply, scripted, useFakeClock } from './rig';

const [A, B] = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];
const slot = { name: 'slot', algorithm: 'concurrency', limit: 1, window: '1s' } as const;
const perSecond = { name: 'second', algorithm: 'sliding-log', limit: 1, window: '1s' } as const;
const plenty = { name: 'plenty', limit: 100, window: '1m' } as const;

let limiter: Limiter;
const limitBy = (...rules: Rule[]) => (limiter = createLimiter({ rules }));
const used = async (subject: string) => (await limiter.usage(subject))[0]!.used;
afterEach(() => limiter?.close());

async function finish<T>(promise: Promise<T>) {
  promise.catch(() => {});
  await jest.advanceTimersByTimeAsync(20_000);
  return promise;
}

describe('with a scripted server', () => {
  useFakeClock();

  test('retries are paced like first attempts, by origin', async () => {
    const server = scripted((i) => (i === 0 ? reply(429, { 'retry-after-ms': '10' }) : reply(200)));
    const api = withRetry(server.fetch, { limiter: limitBy(perSecond) });
    await finish(Promise.all([api(`${A}/1`), api(`${A}/2`), api(`${B}/1`)]));
    expect(server.times).toEqual([0, 0, 1000, 2000]);
  });

  test('a wait beyond maxWaitMs returns the last response, or rejects if there is none', async () => {
    const server = scripted(() => refusal(1));
    const api = withRetry(server.fetch, { limiter: limitBy({ ...perSecond, window: '1h' }) });
    expect(await (await finish(api(A))).text()).toBe('body of 429');
    await expect(finish(api(A))).rejects.toMatchObject({ code: 'WAIT_TOO_LONG' });
    expect(server.times).toEqual([0]);
  });

  test('the signal ends a wait for the limiter', async () => {
    const server = scripted(() => reply(200));
    const api = withRetry(server.fetch, { limiter: limitBy(perSecond) });
    await api(A);
    const abort = new AbortController();
    setTimeout(() => abort.abort('enough'), 500);
    await expect(finish(api(new Request(A, { signal: abort.signal })))).rejects.toBe('enough');
    expect(server.times).toEqual([0]);
  });

  test('a pause stops no other subject if a rule tells them apart, and a guessed wait pauses nobody', async () => {
    limitBy(plenty, { ...plenty, name: 'all', key: 'global' });
    const { fetch } = scripted((_, url) => (url === A ? refusal(5) : reply(429)));
    const api = withRetry(fetch, { limiter, maxAttempts: 1 });
    await Promise.all([api(A), api(B)]);
    expect(await limiter.blocked()).toEqual([{ rule: 'plenty', key: A, retryAfterMs: 5000 }]);
  });

  test.each([
    ['a slot', slot],
    ['a turn that it has booked', { ...perSecond, algorithm: 'leaky-bucket', queue: 5 } as const],
  ])('a pause holds a call that waits for %s', async (_, rule) => {
    const server = scripted((i) => (i === 0 ? refusal(5) : reply(404)));
    const options = { limiter: limitBy(rule), maxAttempts: 1 };
    await finish(Promise.all([1, 2].map(() => withRetry(server.fetch, options)(A))));
    expect(server.times).toEqual([0, 5000]);
  });

  test('a body that nobody reads keeps its slot for one lease', async () => {
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536)) });
    const server = scripted((i) => (i === 0 ? new Response(endless) : reply(404)));
    const api = withRetry(server.fetch, { limiter: limitBy(slot) });
    await finish(Promise.all([api(A), api(A)]));
    expect(server.times).toEqual([0, 1000]);
  });

  test.each([
    [429, 'false', 'GET', 1],
    [503, 'true', 'POST', 2],
    [409, 'true', 'POST', 2],
    [200, 'true', 'GET', 1],
    [500, 'maybe', 'GET', 1],
  ])('a %i with x-should-retry: %s to a %s makes %i attempts', async (status, advice, method, attempts) => {
    const server = scripted(() => reply(status, { 'x-should-retry': advice, 'retry-after': '2' }));
    const api = withRetry(server.fetch, { limiter: limitBy(slot), maxAttempts: 2 });
    expect(await (await finish(api(A, { method }))).text()).toBe(`body of ${status}`);
    expect(server.times).toEqual([0, 2000].slice(0, attempts));
  });

  test('the retry of a failure that is no refusal holds up no other call', async () => {
    const server = scripted((i) => reply(i ? 200 : 500, { 'x-should-retry': 'true', 'retry-after': '2' }));
    const api = withRetry(server.fetch, { limiter: limitBy(plenty) });
    setTimeout(() => void api(A), 100);
    await finish(api(A));
    expect(server.times).toEqual([0, 100, 2000]);
  });
});

describe('a slot', () => {
  async function startStream(signal?: AbortSignal) {
    let sent!: ServerResponse;
    const url = await listen(createServer((_, res) => (sent = res).write('one ')));
    const api = withRetry(fetch, { limiter: limitBy({ ...slot, window: '1h' }) });
    return { url, response: await api(url, { signal: signal ?? null }), sent };
  }

  test.each<[string, (stream) => unknown]>([
    ['has arrived, unread', ({ sent }) => sent.end()],
    ['is cancelled', ({ response }) => response.body.cancel()],
    ['breaks', ({ sent }) => sent.destroy()],
    ['is aborted', ({ abort }) => abort.abort()],
  ])('is kept until the body %s', async (_, end) => {
    const abort = new AbortController();
    const stream = await startStream(abort.signal);
    expect(await used(stream.url)).toBe(1);
    await end({ ...stream, abort });
    expect((await limiter.wait(stream.url, { maxWait: '4s' })).allowed).toBe(true);
    await until(() => stream.sent.closed);
  });

  test('leaves the response as it was', async () => {
    const { url, response, sent } = await startStream();
    sent.end('two');
    for (const each of [response.clone(), response]) {
      expect(each).toMatchObject({ url: `${url}/`, status: 200, statusText: 'OK', type: 'basic' });
      expect([each.headers.has('date'), await each.text()]).toEqual([true, 'one two']);
    }
  });

  test('is freed after a network error', async () => {
    const url = await listen(createServer((req) => req.socket.destroy()));
    await expect(withRetry(fetch, { limiter: limitBy(slot) })(url)).rejects.toThrow('fetch failed');
    expect(await used(url)).toBe(0);
  });
});

test.each([
  [() => ({ limiter: { run: String } }), 'limiter'],
  [() => ({ subject: 'a' }), 'subject'],
  [() => ({ limiter: limitBy(plenty), subject: () => 'a' }), 'subject'],
])('a bad limiter or subject is refused at once (%#)', (options, option) => {
  expect(() => withRetry(fetch, options() as never)).toThrow(
    expect.objectContaining({ code: 'INVALID_OPTION', option }),
  );
});
