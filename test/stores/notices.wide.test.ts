import type { Limiter, LimiterEvents } from 'rate-limiter-kit';
import { standInRule, StoreAdmin } from 'rate-limiter-limiter/admin';
import { useMatrixStores } from '../support/store-kinds';
import { closeLimiters, DAY, freshStore, MINUTE, respond, SECOND } from './timeline';

afterEach(closeLimiters);

const WINDOWS = [
  { algorithm: 'calendar-window', window: 'month', anchor: '2024-12-29' },
  { algorithm: 'fixed-window', window: '30d' },
];
const acme = (quota: unknown = 100) => ({ attrs: { org: 'acme', quota: quota as number } });

describe.each(useMatrixStores())('on $name', (subject) => {
  function start(rule: object, ...otherRules: object[]) {
    const { clock, limiterFor, store } = freshStore(subject);
    const events: LimiterEvents['threshold'][] = [];
    const rules = [
      { name: 'quota', key: 'attr:org', limit: 'attr:quota', notifyAt: [1, 0.8], ...rule },
      ...otherRules,
    ];
    const open = () => {
      const limiter = limiterFor({ rules });
      limiter.on('threshold', (event) => events.push(event));
      limiter.on('warning', () => undefined);
      return limiter;
    };
    /** The new limiter knows only what is in the store, as another process does. */
    const restart = async (limiter: Limiter) => (await limiter.close(), open());
    return {
      clock,
      store,
      events,
      limiter: open(),
      restart,
      fired: () => events.map(({ threshold }) => threshold),
    };
  }

  describe.each(WINDOWS)('under $algorithm', (rule) => {
    test('each notice fires at its line, once in a period', async () => {
      const { limiter, clock, events, fired } = start(rule);
      await limiter.consume(acme(), { cost: 79 });
      await limiter.peek(acme(), { cost: 30 });
      expect(events).toEqual([]);
      await limiter.consume(acme());
      expect(events).toEqual([
        { rule: 'quota', key: 'acme', threshold: 0.8, used: 80, limit: 100, ...acme() },
      ]);
      for (const cost of [1, 19, 1, 1]) await limiter.consume(acme(), { cost });
      expect(fired()).toEqual([0.8, 1]);
      clock.nowMs += 30 * DAY;
      await limiter.consume(acme(), { cost: 100 });
      expect(fired()).toEqual([0.8, 1, 0.8, 1]);
    });

    test('a process that comes late in the period does not fire it again', async () => {
      const { limiter, clock, fired, restart } = start(rule);
      await limiter.consume(acme(), { cost: 100 });
      clock.nowMs += 30 * DAY - 1;
      expect((await (await restart(limiter)).consume(acme())).allowed).toBe(false);
      expect(fired()).toEqual([0.8, 1]);
    });

    test('a settlement fires it, and an estimate that falls back does not fire it twice', async () => {
      const { limiter, events } = start(rule);
      await (await limiter.consume(acme(), { cost: 85 })).settle(10);
      await (await limiter.consume(acme(), { cost: 75 })).settle(140);
      expect(events).toMatchObject([
        { threshold: 0.8, used: 85 },
        { threshold: 1, used: 150, ...acme() },
      ]);
    });

    test('a refusal fires 1 only from 90% on, and a new limit has notices of its own', async () => {
      const { limiter, events } = start(rule);
      for (const cost of [89, 60, 1, 60, 60]) await limiter.consume(acme(), { cost });
      await limiter.consume(acme(200), { cost: 70 });
      expect(events).toMatchObject([
        { threshold: 0.8, used: 89, limit: 100 },
        { threshold: 1, used: 90, limit: 100 },
        { threshold: 0.8, used: 160, limit: 200 },
      ]);
    });

    test('an estimate of 9,000 that settles at 300 fires nothing, and the true crossing does', async () => {
      const { limiter, events } = start(rule);
      const first = await limiter.consume(acme(10_000), { cost: 9000, estimate: true });
      expect(first.results.map(({ rule, used }) => [rule, used])).toEqual([['quota', 9000]]);
      await first.settle(300);
      expect(events).toEqual([]);
      await (await limiter.consume(acme(10_000), { cost: 7700, estimate: true })).settle(7700);
      expect(events).toMatchObject([{ threshold: 0.8, used: 8000, ...acme(10_000) }]);
    });

    test('a wait for an estimate that gives up is announced as a refusal', async () => {
      const { limiter } = start(rule);
      await limiter.consume(acme(), { cost: 70 });
      const decisions: object[] = [];
      limiter.on('decision', (decision) => decisions.push(decision));
      const waiting = limiter.wait(acme(), { cost: 70, estimate: true, maxWait: '1s' });
      await expect(waiting).rejects.toMatchObject({ code: 'WAIT_TOO_LONG' });
      expect(decisions).toMatchObject([{ allowed: false, results: [{ rule: 'quota', used: 70 }] }]);
    });

    test('another process leaves out an estimate in flight, until its receipt is settled', async () => {
      const { limiter, events, restart } = start(rule);
      const receipt = (await limiter.consume(acme(), { cost: 90, estimate: true })).receipt();
      const other = await restart(limiter);
      for (const cost of [5, 50]) await other.consume(acme(), { cost });
      expect(events).toEqual([]);
      await other.settle(receipt, 80);
      expect(events).toEqual([
        { rule: 'quota', key: 'acme', threshold: 0.8, used: 85, limit: 100, attrs: {} },
      ]);
    });

    test('an estimate from before a reset hides no notice, and its end fires none', async () => {
      const { limiter, fired } = start(rule);
      const old = await limiter.consume(acme(), { cost: 90, estimate: true });
      await limiter.reset(acme());
      const next = await limiter.consume(acme(), { cost: 85, estimate: true });
      await old.settle(0);
      expect(fired()).toEqual([]);
      await limiter.reset(acme());
      await limiter.consume(acme(), { cost: 80 });
      expect(fired()).toEqual([0.8]);
      await next.settle(0);
    });

    test("nor does one from before an operator's reset, which knows no rule", async () => {
      const { limiter, fired, restart, store } = start(rule);
      await limiter.consume(acme(), { cost: 90, estimate: true });
      await limiter.close();
      const stored = { rule: 'quota', algorithm: rule.algorithm, key: 'acme' } as const;
      await new StoreAdmin(store, 10_000).reset({ rule: standInRule(stored as never), key: 'acme' });
      await (await restart(limiter)).consume(acme(), { cost: 80 });
      expect(fired()).toEqual([0.8]);
    });

    test.each([
      ['a refund', (decision) => decision.refund()],
      ['"count"', (decision) => respond(decision, 200)],
      ['resetAll', (_, limiter) => limiter.resetAll()],
    ])('an estimate that %s has taken back hides no notice', async (_, takeBack) => {
      const { limiter, fired } = start({ ...rule, count: 'failed' });
      await takeBack(await limiter.consume(acme(), { cost: 50, estimate: true }), limiter);
      await limiter.consume(acme(), { cost: 80 });
      expect(fired()).toEqual([0.8]);
    });

    test('an estimate stays in flight after its work, if a receipt was taken', async () => {
      const { limiter, fired, restart } = start(rule);
      await limiter.run(acme(), (decision) => decision.receipt(), { cost: 85, estimate: true });
      await (await restart(limiter)).consume(acme());
      expect(fired()).toEqual([]);
    });

    test('an estimate whose process is gone joins the settled usage after a day', async () => {
      const { limiter, clock, fired } = start(rule);
      clock.nowMs += MINUTE;
      await limiter.consume(acme(), { cost: 85, estimate: true });
      clock.nowMs += DAY - 1;
      await limiter.consume(acme());
      expect(fired()).toEqual([]);
      clock.nowMs += 1;
      await limiter.consume(acme());
      expect(fired()).toEqual([0.8]);
    });

    test('an estimate from the period before hides no notice', async () => {
      const { limiter, clock, fired } = start(rule);
      await limiter.consume(acme());
      const [{ resetAfterMs }] = await limiter.usage(acme());
      clock.nowMs += resetAfterMs - 60 * MINUTE;
      await limiter.consume(acme(), { cost: 50, estimate: true });
      clock.nowMs += 60 * MINUTE;
      await limiter.consume(acme(), { cost: 80 });
      expect(fired()).toEqual([0.8]);
    });

    test('work that ends unsettled joins it when the limiter closes', async () => {
      const { limiter, fired } = start(rule);
      await limiter.run(acme(), () => undefined, { cost: 85, estimate: true });
      expect(fired()).toEqual([]);
      await limiter.close();
      expect(fired()).toEqual([0.8]);
    });

    test('a limit of 0 fires 1, but an absent or unlimited one fires nothing', async () => {
      const { limiter, events } = start(rule);
      for (const quota of [null, 0, 0, 'unlimited']) await limiter.consume(acme(quota));
      expect(events).toMatchObject([{ threshold: 1, used: 0, limit: 0, ...acme(0) }]);
    });

    test("another rule's refusal, or a block, fires nothing", async () => {
      const { limiter, events } = start(rule, { name: 'burst', key: 'attr:org', limit: 1, window: '1m' });
      await limiter.consume(acme());
      expect((await limiter.consume(acme(), { cost: { quota: 99 } })).rule).toBe('burst');
      await limiter.block('acme', '1m');
      await limiter.consume(acme());
      expect(events).toEqual([]);
    });
  });

  test('a block that outlasts the window neither repeats a notice nor hides one', async () => {
    const rule = { algorithm: 'fixed-window', window: '1m', blockFor: '10s', notifyAt: [0.95, 1] };
    const { limiter, clock, fired } = start(rule);
    const running = await limiter.consume(acme(), { cost: 90 });
    await limiter.consume(acme(), { cost: 60 });
    clock.nowMs += 55 * SECOND;
    await limiter.consume(acme(), { cost: 60 });
    expect(fired()).toEqual([1]);
    await running.settle(95);
    expect(fired()).toEqual([1, 0.95]);

    clock.nowMs += MINUTE;
    await limiter.consume(acme(), { cost: 90 });
    clock.nowMs += 55 * SECOND;
    for (let i = 0; i < 2; i++) await limiter.consume(acme(), { cost: 60 });
    expect(fired()).toEqual([1, 0.95, 1]);
  });

  test('a billing date that moves while the quota is spent neither repeats a notice nor hides one', async () => {
    const { limiter, clock, fired } = start({ ...WINDOWS[0], anchor: 'attr:anchor' });
    const billedFrom = (anchor: string) => ({ attrs: { ...acme().attrs, anchor } });
    await limiter.consume(billedFrom('2025-01-01'), { cost: 100 });
    expect((await limiter.consume(billedFrom('2025-01-10'))).retryAfterMs).toBe(3 * DAY);
    expect(fired()).toEqual([0.8, 1]);
    clock.nowMs += 3 * DAY;
    await limiter.consume(billedFrom('2025-01-10'), { cost: 100 });
    expect(fired()).toEqual([0.8, 1, 0.8, 1]);
  });

  test('a process without a listener warns, and leaves the notice to one that has', async () => {
    const { limiterFor } = freshStore(subject);
    const rule = { ...WINDOWS[0], limit: 10, notifyAt: 0.5 };
    const heard: unknown[] = [];
    const worker = limiterFor(rule);
    worker.on('warning', ({ code }) => heard.push(code));
    for (const cost of [5, 1]) await worker.consume('acme', { cost });
    await worker.close();
    const server = limiterFor(rule);
    server.on('threshold', ({ used }) => heard.push(used));
    await server.consume('acme');
    expect(heard).toEqual(['NO_THRESHOLD_LISTENER', 7]);
  });

  test('a shadow rule fires its notices as if it were enforced', async () => {
    const { limiter, fired } = start({ ...WINDOWS[0], mode: 'shadow' });
    for (const cost of [90, 30]) expect((await limiter.consume(acme(), { cost })).allowed).toBe(true);
    expect(fired()).toEqual([0.8, 1]);
  });

  test('an estimate that goes to the overdraft fires 1', async () => {
    const { limiter, fired } = start({ ...WINDOWS[0], soft: { limit: 50, window: '1d' } });
    await limiter.consume(acme(), { cost: 95 });
    expect((await limiter.consume(acme(), { cost: 20, estimate: true })).soft).toBe(true);
    expect(fired()).toEqual([0.8, 1]);
  });

  test('wait fires a notice, and so does a key that resetAll has forgotten', async () => {
    const { limiter, fired } = start(WINDOWS[0]!);
    await limiter.wait(acme(), { cost: 80 });
    await limiter.resetAll();
    await limiter.consume(acme(), { cost: 80 });
    expect(fired()).toEqual([0.8, 0.8]);
  });
});
