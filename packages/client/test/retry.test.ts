import { getEventListeners } from 'node:events';
import fc from 'fast-check';
import { withRetry } from 'rate-limiter-kit/client';
import { finish, refusal, reply, scripted, useFakeClock } from './rig';
import { seed } from '../../../test/support/seed';

useFakeClock();
const URL = 'http://api.test/';
const EPOCH = Date.UTC(2030, 0, 1) / 1000;

async function waitAfter(headers: Record<string, string>, status = 429) {
  const { fetch, times } = scripted((i) => (i === 0 ? reply(status, headers) : reply(200)));
  await finish(withRetry(fetch)(URL));
  return times[1];
}

function byUnit(requests: [number, string], tokens: [number, string]) {
  return {
    'x-ratelimit-remaining-requests': `${requests[0]}`,
    'x-ratelimit-reset-requests': requests[1],
    'x-ratelimit-remaining-tokens': `${tokens[0]}`,
    'x-ratelimit-reset-tokens': tokens[1],
  };
}

describe.each<[number, Record<string, string>, number | undefined]>([
  [403, { 'retry-after': '7' }, 7000],
  [403, { 'retry-after': '7', 'x-ratelimit-remaining': '12', 'x-ratelimit-reset': `${EPOCH + 50}` }, 7000],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${EPOCH + 7}` }, 7000],
  [403, { 'x-ratelimit-remaining': '12', 'x-ratelimit-reset': `${EPOCH + 7}` }, undefined],
  [403, { 'x-ratelimit-remaining': '' }, undefined],
  [401, { 'retry-after': '7', 'x-ratelimit-remaining': '0' }, undefined],
  [529, { 'retry-after': '7' }, 7000],
])('a %d with %j', (status, headers, waitMs) => {
  test(`to a GET is ${waitMs ? 'retried' : 'returned'}`, async () => {
    expect(await waitAfter(headers, status)).toBe(waitMs);
  });

  test('to a POST is returned', async () => {
    const { fetch, times } = scripted(() => reply(status, headers));
    expect((await finish(withRetry(fetch)(URL, { method: 'POST' }))).status).toBe(status);
    expect(times).toEqual([0]);
  });
});

describe('the wait', () => {
  test.each<[Record<string, string>, number]>([
    [{ 'retry-after': '7' }, 7000],
    [{ 'retry-after': '1.5' }, 1500],
    [{ 'retry-after': '2, 7' }, 7000],
    [{ 'retry-after': 'Tue, 01 Jan 2030 00:00:07 GMT' }, 7000],
    [{ 'retry-after': 'Tuesday, 01-Jan-30 00:00:07 GMT' }, 7000],
    [{ 'retry-after': 'Tue Jan  1 00:00:07 2030' }, 7000],
    [{ 'retry-after': 'Mon, 31 Dec 2029 23:00:07 GMT', date: 'Mon, 31 Dec 2029 23:00:00 GMT' }, 7000],
    [{ 'retry-after': 'Tue, 01 Jan 2030 01:00:07 GMT', date: 'Tue, 01 Jan 2030 01:00:00 GMT' }, 7000],
    [{ 'retry-after': 'Tue, 01 Jan 2030 00:00:07 GMT', date: '1' }, 7000],
    [{ 'retry-after': '7', ratelimit: '"a";r=0;t=9', 'x-ratelimit-reset': '30' }, 7000],
    [{ 'retry-after': 'soon', ratelimit: '"a";r=0;t=7', 'x-ratelimit-reset': '30' }, 7000],
    [{ ratelimit: '"20-in-5sec"; r=0; t=7' }, 7000],
    [{ ratelimit: '"day";r=9;t=50, "second";r=0;t=1, "minute";r=0;t=7' }, 7000],
    [{ ratelimit: '"a\\";r=0;t=50, b";r=0;t=7;pk=:dD01MA==:' }, 7000],
    [{ ratelimit: 'limit=20, remaining=0, reset=7' }, 7000],
    [{ 'ratelimit-reset': '7', 'x-ratelimit-reset': '30' }, 7000],
    [{ ratelimit: '"a";r=0;t=-1', 'x-ratelimit-reset': '7' }, 7000],
    [{ 'x-ratelimit-reset': `${EPOCH + 7}` }, 7000],
    [{ 'x-ratelimit-reset': `${EPOCH + 7.25}` }, 7250],
    [{ 'x-ratelimit-reset': `${EPOCH * 1000 + 7001}` }, 7001],
    [{ 'x-ratelimit-reset': '2030-01-01T00:00:07Z' }, 7000],
    [{ 'x-ratelimit-reset': `${EPOCH + 3607}`, date: 'Tue, 01 Jan 2030 01:00:00 GMT' }, 7000],
    [{ 'retry-after-ms': '1250' }, 1250],
    [{ 'retry-after-ms': '1250', 'retry-after': '2' }, 1250],
    [{ 'retry-after-ms': '20, 1250' }, 1250],
    [{ 'retry-after-ms': '0', 'retry-after': '2' }, 2000],
    [{ 'retry-after-ms': 'soon', 'retry-after': '2' }, 2000],
    [{ 'x-rate-limit-reset': `${EPOCH + 7}` }, 7000],
    [{ ratelimit: '"day";a=9;w=50, "second";a=0;w=1, "minute";a=0;w=7' }, 7000],
    [{ ratelimit: '"new";a=0;w=7, "old";r=3;t=50' }, 7000],
    [{ ratelimit: '"a";r=0;w=50;t=7', 'ratelimit-policy': '"a";q=5;w=50' }, 7000],
    [{ 'x-ratelimit-reset-requests': '3s' }, 3000],
    [{ 'x-ratelimit-reset-tokens': '20ms' }, 20],
    [{ 'x-ratelimit-reset-tokens-minute': '11.5' }, 11_500],
    [{ 'x-ratelimit-reset-requests': '3s', 'x-ratelimit-reset-tokens': '7s' }, 7000],
    [byUnit([0, '3s'], [900, '6m0s']), 3000],
    [byUnit([59, '50s'], [0, '7s']), 7000],
    [byUnit([0, '3s'], [0, '7s']), 7000],
    [byUnit([14, '2m59.56s'], [900, '7.66s']), 7660],
  ])('after %j is %d ms', async (headers, waitMs) => {
    expect(await waitAfter(headers)).toBe(waitMs);
  });

  test.each(['0', '', '-1', '1e3', '0x10', 'Infinity', 'soon 2031', 'Mon, 31 Dec 2029 23:00:00 GMT'])(
    'after %j in every header is the backoff',
    async (value) => {
      const waitMs = await waitAfter({ 'retry-after': value, ratelimit: value, 'x-ratelimit-reset': value });
      expect(waitMs).toBeGreaterThanOrEqual(250);
      expect(waitMs).toBeLessThanOrEqual(500);
    },
  );

  test('after a 503 follows the reset only if the quota is used up', async () => {
    expect(await waitAfter({ ratelimit: '"a";r=0;t=7' }, 503)).toBe(7000);
    expect(await waitAfter({ ratelimit: '"a";r=5;t=7' }, 503)).toBeLessThanOrEqual(500);
    expect(await waitAfter(byUnit([59, '7s'], [900, '7s']), 503)).toBeLessThanOrEqual(500);
  });

  test.each([
    [0, [0, 250, 750, 1750, 3750]],
    [0.999999, [0, 500, 1500, 3500, 7500]],
  ])('doubles without headers, with a jitter of %d', async (random, expected) => {
    const spy = jest.spyOn(Math, 'random').mockReturnValue(random);
    const { fetch, times } = scripted(() => reply(503));
    await finish(withRetry(fetch)(URL)).finally(() => spy.mockRestore());
    expect(times).toEqual(expected);
  });
});

describe('giving up', () => {
  test('returns the last response readable, and cancels the others', async () => {
    const { fetch, responses } = scripted(() => refusal(1));
    const response = await finish(withRetry(fetch, { maxAttempts: 3 })(URL));
    expect(responses.map(({ bodyUsed }) => bodyUsed)).toEqual([true, true, false]);
    expect(response).toBe(responses[2]);
    expect(await response.text()).toBe('body of 429');
  });

  test.each(['61', '9'.repeat(400)])('is immediate when the asked wait passes the bound', async (seconds) => {
    const { fetch } = scripted(() => reply(429, { 'retry-after': seconds }));
    expect((await withRetry(fetch)(URL)).status).toBe(429);
    expect(jest.getTimerCount()).toBe(0);
  });

  test('counts the waits together, and allows one that just fits', async () => {
    const { fetch, times } = scripted(() => refusal(2));
    await finish(withRetry(fetch, { maxWaitMs: 4000 })(URL));
    expect(times).toEqual([0, 2000, 4000]);
  });

  test.each([
    [503, 'GET', 2],
    [503, 'put', 2],
    [503, 'DELETE', 2],
    [503, 'POST', 1],
    [503, 'PATCH', 1],
    [429, 'POST', 2],
    [529, 'GET', 2],
    [529, 'POST', 1],
    [500, 'GET', 1],
    [403, 'GET', 1],
  ])('a %d to %s is sent %d times', async (status, method, count) => {
    const { fetch, times } = scripted(() => reply(status));
    await finish(withRetry(fetch, { maxAttempts: 2 })(URL, { method }));
    await finish(withRetry(fetch, { maxAttempts: 2 })(new Request(URL, { method })));
    expect(times).toHaveLength(2 * count);
  });
});

describe('a signal', () => {
  test.each(['init', 'Request'])('in the %s ends the wait with its reason', async (where) => {
    const controller = new AbortController();
    const { signal } = controller;
    const { fetch, responses } = scripted(() => refusal(5));
    const retrying = withRetry(fetch);
    const call = where === 'init' ? retrying(URL, { signal }) : retrying(new Request(URL, { signal }));
    await jest.advanceTimersByTimeAsync(1000);
    controller.abort('enough');
    await expect(call).rejects.toBe('enough');
    await expect(retrying(URL, { signal })).rejects.toBe('enough');
    await jest.runAllTimersAsync();
    expect(responses.map(({ bodyUsed }) => bodyUsed)).toEqual([true]);
  });

  test("of null overrides the Request's", async () => {
    const request = new Request(URL, { signal: AbortSignal.abort() });
    expect((await withRetry(scripted(() => reply(200)).fetch)(request, { signal: null })).status).toBe(200);
  });

  test.each(['finish', 'are aborted'])(
    'has one listener for 50 calls, and none once they %s',
    async (end) => {
      const controller = new AbortController();
      const { signal } = controller;
      const retrying = withRetry(scripted((i) => (i < 50 ? refusal(1) : reply(200))).fetch);
      const calls = Promise.allSettled(Array.from({ length: 50 }, () => retrying(URL, { signal })));
      await jest.advanceTimersByTimeAsync(1);
      expect(getEventListeners(signal, 'abort')).toHaveLength(1);
      if (end !== 'finish') controller.abort();
      const statuses = (await finish(calls)).map(({ status }) => status);
      expect(statuses).toEqual(Array(50).fill(end === 'finish' ? 'fulfilled' : 'rejected'));
      expect(getEventListeners(signal, 'abort')).toHaveLength(0);
    },
  );
});

describe('calls to one origin', () => {
  const later = (delayMs: number, response: Response) =>
    new Promise<Response>((resolve) => setTimeout(resolve, delayMs, response));

  /** Refuses a first call, then makes `count` more during the hold. */
  async function behindHold(retrying: typeof fetch, count: number) {
    const calls = [retrying(`${URL}first`)];
    await jest.advanceTimersByTimeAsync(100);
    for (let i = 0; i < count; i++) calls.push(retrying(`${URL}${i}`));
    return finish(Promise.allSettled(calls));
  }

  test('wait together, while other origins go on', async () => {
    const { fetch, times, urls } = scripted((i) => (i === 0 ? refusal(5) : reply(200)));
    const retrying = withRetry(fetch);
    const first = retrying(`${URL}a`);
    await jest.advanceTimersByTimeAsync(100);
    await finish(Promise.all([first, retrying(`${URL}b`), retrying('http://api.test:81/')]));
    expect(urls).toEqual([`${URL}a`, 'http://api.test:81/', `${URL}a`, `${URL}b`]);
    expect(times).toEqual([0, 100, 5000, 5000]);
  });

  test('go out in rounds that double up to the remaining count, and then freely', async () => {
    const { fetch, times } = scripted((i) =>
      i === 0 ? refusal(1) : later(10, reply(200, { 'x-ratelimit-remaining': `${10 - i}` })),
    );
    const retrying = withRetry(fetch);
    await behindHold(retrying, 10);
    expect(times.slice(1).map((timeMs) => (timeMs - 1000) / 10)).toEqual([0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4]);

    const calls = Array.from({ length: 20 }, () => retrying(URL));
    expect(times).toHaveLength(32);
    await finish(Promise.all(calls));
  });

  test('are not held up by a slow call or a failed one, which is not retried', async () => {
    const failure = new TypeError('fetch failed');
    const { fetch, times } = scripted((i) =>
      i === 0
        ? refusal(1)
        : i === 1
          ? later(30_000, reply(200))
          : i === 2
            ? Promise.reject(failure)
            : reply(200),
    );
    expect((await behindHold(withRetry(fetch), 2))[1]).toEqual({ status: 'rejected', reason: failure });
    expect(times).toEqual([0, 1000, 1500, 1500]);
  });

  test('are not held by a wait beyond the bound', async () => {
    const retrying = withRetry(scripted((i) => (i === 0 ? refusal(3600) : reply(200))).fetch);
    expect([(await retrying(URL)).status, (await retrying(URL)).status]).toEqual([429, 200]);
  });

  test('are sent once at their bound if their turn never comes', async () => {
    const { fetch, times, urls } = scripted(() => refusal(4));
    const [, held] = await behindHold(withRetry(fetch, { maxWaitMs: 5000 }), 1);
    expect(held).toMatchObject({ value: { status: 429 } });
    expect(times.filter((_, i) => urls[i] === `${URL}0`)).toEqual([5100]);
  });

  test('return their response, readable, as soon as the hold outgrows their bound', async () => {
    const { fetch, times } = scripted(() => refusal(4));
    const retrying = withRetry(fetch, { maxWaitMs: 5000 });
    const calls = Promise.all([retrying(URL), retrying(URL)]);
    await jest.advanceTimersByTimeAsync(4000);
    expect(await (await calls)[1].text()).toBe('body of 429');
    expect(times).toEqual([0, 0, 4000]);
  });

  test('try a server that is down one at a time', async () => {
    const { fetch, times } = scripted(() => reply(503));
    const retrying = withRetry(fetch);
    const responses = await finish(Promise.all(Array.from({ length: 100 }, () => retrying(URL))));
    expect(responses.filter(({ status, bodyUsed }) => status === 503 && !bodyUsed)).toHaveLength(100);
    expect(times.length).toBeLessThanOrEqual(110);
  });

  test('are held up to 10,000 at a time', async () => {
    const { fetch, times } = scripted((i) => (i === 0 ? refusal(1) : new Response()));
    const retrying = withRetry(fetch, { maxAttempts: 1 });
    const controller = new AbortController();
    await retrying(URL);
    const calls = Array.from({ length: 10_003 }, () => retrying(URL, { signal: controller.signal }));
    await calls.at(-1);
    expect(times).toHaveLength(4);
    controller.abort();
    await Promise.allSettled(calls);
  });

  test('share a hold for up to 1,000 origins, whose places are freed when idle', async () => {
    const { fetch, times } = scripted(() => refusal(1));
    const retrying = withRetry(fetch, { maxAttempts: 1 });
    for (let i = 0; i < 1000; i++) await retrying(`http://${i}.test/`);
    await retrying(URL);
    await retrying(URL);
    await jest.runAllTimersAsync();
    await retrying(URL);
    await finish(retrying(URL));
    expect(times.slice(1000)).toEqual([0, 0, 1000, 2000]);
  });

  test.each([
    [
      'Retry-After and a count',
      (left: number, waitS: number) => ({ 'retry-after': `${waitS}`, 'x-ratelimit-remaining': `${left}` }),
      9,
    ],
    ['Retry-After alone', (_: number, waitS: number) => ({ 'retry-after': `${waitS}` }), 18],
    ['no headers', () => ({}), 36],
  ])('100 all pass 10 a second, with %s', async (_, headers, mostRefusedLater) => {
    const used = new Map<number, number>();
    const { fetch, times } = scripted(() => {
      const second = Math.floor(Date.now() / 1000);
      const count = (used.get(second) ?? 0) + 1;
      used.set(second, count);
      return later(20, reply(count > 10 ? 429 : 200, headers(Math.max(0, 10 - count), 1)));
    });
    const retrying = withRetry(fetch);
    const spy = jest.spyOn(Math, 'random').mockReturnValue(0.5);
    const responses = await finish(Promise.all(Array.from({ length: 100 }, () => retrying(URL))));
    spy.mockRestore();
    expect(responses.filter(({ ok }) => ok)).toHaveLength(100);
    expect(times.length - 190).toBeLessThanOrEqual(mostRefusedLater);
  });

  test('never retry early, and keep both bounds, whatever the server answers', async () => {
    const answer = fc.record({
      status: fc.constantFrom(200, 429, 429, 503),
      seconds: fc.nat(6),
      latencyMs: fc.nat(900),
    });
    const starts = fc.array(fc.nat(4000), { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(
      fc.array(answer, { minLength: 1 }),
      starts,
      async (answers, startsMs) => {
        const seen = startsMs.map(() => ({ attempts: 0, flightMs: 0, notBeforeMs: 0 }));
        const { fetch } = scripted((i, url) => {
          const { status, seconds, latencyMs } = answers[i % answers.length]!;
          const call = seen[Number(url.slice(URL.length))]!;
          expect(Date.now()).toBeGreaterThanOrEqual(call.notBeforeMs);
          expect(++call.attempts).toBeLessThanOrEqual(3);
          call.flightMs += latencyMs + 1;
          call.notBeforeMs = Date.now() + latencyMs + 1 + seconds * 1000;
          return later(latencyMs + 1, reply(status, { 'retry-after': `${seconds}` }));
        });
        const retrying = withRetry(fetch, { maxAttempts: 3, maxWaitMs: 5000 });
        const calls = startsMs.map(async (startMs, i) => {
          await new Promise((resolve) => setTimeout(resolve, startMs));
          const calledMs = Date.now();
          expect((await retrying(`${URL}${i}`)).bodyUsed).toBe(false);
          expect(Date.now() - calledMs - seen[i]!.flightMs).toBeLessThanOrEqual(5001);
        });
        await finish(Promise.all(calls));
      },
    );
    await fc.assert(property, { seed, numRuns: 40 });
  });
});

test.each<[unknown, string, RegExp]>([
  [{ retries: 3 }, 'UNKNOWN_OPTION', /"retries".*"maxAttempts"/],
  [{ maxWait: 3 }, 'UNKNOWN_OPTION', /"maxWaitMs"/],
  [{ toString: 3 }, 'UNKNOWN_OPTION', /maxAttempts, maxWaitMs, backoffMs/],
  [{ maxAttempts: 0 }, 'INVALID_OPTION', /"maxAttempts" must be a whole number from 1 to 1,000, not 0/],
  [{ maxWaitMs: Infinity }, 'INVALID_OPTION', /not Infinity/],
  [{ backoffMs: '1s' }, 'INVALID_OPTION', /not '1s'/],
  [3, 'INVALID_ARGUMENT', /must be an object/],
])('the options %j throw %s', (options, code, message) => {
  expect(() => withRetry(fetch, options as never)).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});

test('options in the place of fetch throw', () => {
  expect(() => withRetry({ maxAttempts: 3 } as never)).toThrow(/fetch function first/);
});
