import type { Decision } from 'rate-limiter-kit';
import { memory, type StoreUnderTest, useMatrixStores } from '../support/store-kinds';
import { until } from '../support/until';
import { closeLimiters, DAY, START_MS, timeline } from './timeline';

beforeEach(() => jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] }));
afterEach(async () => {
  await closeLimiters();
  jest.useRealTimers();
});

const SLOTS = {
  name: 'slots',
  key: 'global',
  algorithm: 'concurrency',
  limit: 1,
  window: '1m',
  maxWait: '5s',
};
const HOURLY = { name: 'hourly', limit: 10, window: '1h' };

/** Timers stand still, so whatever ends a wait without `advance` was a wake-up. */
function setUp(subject: StoreUnderTest, options: object) {
  const calls = { made: 0, open: 0, rounds: 0 };
  let store;
  const create = (clock) => {
    store = subject.create(clock);
    const decide = store.decide.bind(store);
    store.decide = (...args) => {
      calls.made++;
      if (calls.open++ === 0) calls.rounds++;
      const answers = decide(...args);
      void Promise.resolve(answers).then(() => calls.open--);
      return answers;
    };
    return store;
  };
  const { clock, limiter } = timeline({ ...subject, create }, { ...options, storeTimeout: '1m' });
  const events: Decision[] = [];
  limiter.on('decision', (decision) => void events.push(decision));
  const quiet = async () => {
    for (let before = -1; before !== calls.made;) {
      before = calls.made;
      await until(() => calls.open === 0);
      await new Promise(setImmediate);
    }
  };
  const advance = async (ms: number) => {
    clock.nowMs += ms;
    jest.advanceTimersByTime(ms);
    await quiet();
  };
  /** What each call ended with, by its label, in the order of their ends. */
  const ended = new Map<string, Decision & { code?: string }>();
  const track = async (label: string, call: Promise<Decision>) => {
    void call.catch((error) => error).then((end) => ended.set(label, end));
    await quiet();
  };
  const enter = (label: string, key = label, cost?) => track(label, limiter.consume(key, { cost }));
  const release = async (label: string) => {
    await ended.get(label)!.release();
    await quiet();
  };
  const order = () => [...ended.keys()].join(' ');
  return { limiter, store, calls, events, ended, order, track, enter, release, advance, quiet };
}

describe.each(useMatrixStores())('$name', (subject) => {
  describe('wait with maxWait', () => {
    const SECONDLY = { algorithm: 'sliding-log', limit: 1, window: '1s' };

    test("rejects at once when the day's quota is spent, and charges no other rule", async () => {
      const daily = { name: 'daily', algorithm: 'calendar-window', limit: 1, window: 'day' };
      const { limiter, events } = setUp(subject, { rules: [HOURLY, daily] });
      await limiter.wait('a', { maxWait: 0 });
      const subjects = [1, 2, 3].map((n) => ({ ip: '192.0.2.1', attrs: { n } }));
      await limiter.wait(subjects[0]!);
      const errors = await Promise.all(
        subjects.map((each) => limiter.wait(each, { maxWait: '1h' }).catch((error) => error)),
      );
      for (const error of errors) expect(error).toMatchObject({ code: 'WAIT_TOO_LONG', retryAfterMs: DAY });
      expect(errors[0].message).toContain('"daily"');
      expect((await limiter.usage(subjects[0]!)).map(({ used }) => used)).toEqual([1, 1]);
      const refusals = events.filter(({ allowed }) => !allowed);
      expect(refusals.map(({ rule, attrs }) => `${rule} ${attrs.n}`)).toEqual([
        'daily 1',
        'daily 2',
        'daily 3',
      ]);
    });

    test('admits those whose turn comes in time, and rejects each other one as soon as that is known', async () => {
      const { limiter, track, advance, ended, order } = setUp(subject, SECONDLY);
      for (const [label, maxWait] of Object.entries({ a: 0, b: 1000, c: 1500, d: 999, e: undefined }))
        await track(label, limiter.wait('key', { maxWait }));
      expect(order()).toBe('a d');
      await advance(1000);
      expect(order()).toBe('a d b c');
      await advance(1000);
      const ends = [...ended.values()].map(({ allowed, code }) => allowed ?? code);
      expect(ends).toEqual([true, 'WAIT_TOO_LONG', true, 'WAIT_TOO_LONG', true]);
      expect(ended.get('c')!.retryAfterMs).toBe(1000);
    });

    test('waits for a slot until the deadline, because one can come free at any moment', async () => {
      const { limiter, track, advance, release, ended, order } = setUp(subject, { ...SLOTS, maxWait: 0 });
      for (const label of ['a', 'b', 'c']) await track(label, limiter.wait('key', { maxWait: 300 }));
      await advance(299);
      await release('a');
      expect(order()).toBe('a b');
      await advance(1);
      expect([ended.get('b')!.allowed, ended.get('c')!.code]).toEqual([true, 'WAIT_TOO_LONG']);
    });

    test('books no turn in a leaky bucket that would come too late', async () => {
      const { limiter } = setUp(subject, { algorithm: 'leaky-bucket', limit: 1, window: '1s', queue: 5 });
      await limiter.wait('key', { maxWait: 0 });
      await expect(limiter.wait('key', { maxWait: 999 })).rejects.toMatchObject({
        code: 'WAIT_TOO_LONG',
        retryAfterMs: 1000,
      });
      expect((await limiter.peek('key')).delayMs).toBe(1000);
    });
  });

  describe('maxWait on concurrency', () => {
    test('serves in order of arrival, charges other rules once at admission, and announces once', async () => {
      const { limiter, enter, release, advance, order, events } = setUp(subject, { rules: [HOURLY, SLOTS] });
      for (const label of ['a', 'b', 'c']) await enter(label, 'key');
      await advance(50);
      await advance(50);
      expect([order(), (await limiter.usage('key'))[0]!.used]).toEqual(['a', 1]);
      await Promise.all([release('a'), enter('d', 'key')]);
      expect(order()).toBe('a b');
      await release('b');
      await release('c');
      expect([order(), (await limiter.usage('key'))[0]!.used]).toEqual(['a b c d', 4]);
      expect(events.map(({ allowed }) => allowed)).toEqual([true, true, true, true]);
    });

    test('refuses when maxWait is over', async () => {
      const { limiter, enter, advance, order, ended, events } = setUp(subject, { rules: [HOURLY, SLOTS] });
      for (const label of ['a', 'b', 'c']) await enter(label, 'key');
      await advance(4999);
      expect(order()).toBe('a');
      await advance(1);
      for (const label of ['b', 'c'])
        expect(ended.get(label)).toMatchObject({ reason: 'limit', rule: 'slots' });
      expect([events.length, (await limiter.usage('key'))[0]!.used]).toEqual([3, 1]);
    });

    test('does not keep a request waiting that a slot would not help', async () => {
      const { limiter, enter, order, ended } = setUp(subject, { rules: [{ ...HOURLY, limit: 1 }, SLOTS] });
      await limiter.block('blocked', '1m');
      await enter('a');
      await enter('first', 'a');
      await enter('b');
      await enter('again', 'a');
      await enter('blocked');
      await enter('large', 'large', { slots: 2 });
      expect(order()).toBe('a first again blocked large');
      expect([...ended.values()].map(({ reason }) => reason)).toEqual([
        null,
        'limit',
        'limit',
        'blocked',
        'limit',
      ]);
    });

    test('a smaller cost does not overtake a larger one', async () => {
      const { enter, release, order } = setUp(subject, { ...SLOTS, limit: 2 });
      await enter('a');
      await enter('large', 'large', 2);
      await enter('small');
      expect(order()).toBe('a');
      await release('a');
      await release('large');
      expect(order()).toBe('a large small');
    });

    test('clients take shared slots in order, and one at its own limit holds up nobody', async () => {
      const rules = [
        { ...SLOTS, name: 'own', key: 'ip' },
        { ...SLOTS, limit: 2 },
      ];
      const { enter, release, order } = setUp(subject, { rules });
      for (const label of ['a1', 'a2', 'b1', 'c1', 'd1', 'b2']) await enter(label, label[0]);
      expect(order()).toBe('a1 b1');
      await release('b1');
      await release('c1');
      await release('d1');
      expect(order()).toBe('a1 b1 c1 d1 b2');
      await release('a1');
      expect(order()).toBe('a1 b1 c1 d1 b2 a2');
    });

    test('a client whose own slot comes free does not pass an earlier waiter for the shared ones', async () => {
      const rules = [
        { ...SLOTS, name: 'own', key: 'ip' },
        { ...SLOTS, limit: 3 },
      ];
      const { enter, release, order } = setUp(subject, { rules });
      for (const label of ['a1', 'b1', 'a2']) await enter(label, label[0]);
      await enter('large', 'c', { slots: 3 });
      await enter('a3', 'a');
      await release('a1');
      await release('a2');
      expect(order()).toBe('a1 b1 a2');
      await release('b1');
      await release('large');
      expect(order()).toBe('a1 b1 a2 large a3');
    });

    test('waiters that fit ask the store together', async () => {
      const { limiter, enter, release, calls, quiet } = setUp(subject, { ...SLOTS, limit: 50 });
      await enter('all', 'key', 50);
      const waiting = Promise.all(Array.from({ length: 50 }, () => limiter.consume('key')));
      await quiet();
      calls.rounds = 0;
      await release('all');
      expect((await waiting).filter(({ allowed }) => allowed)).toHaveLength(50);
      expect(calls.rounds).toBeLessThanOrEqual(3);
    });

    test('notices a slot that was freed without this limiter, as by another process', async () => {
      const { store, enter, advance, ended, order } = setUp(subject, SLOTS);
      await enter('a');
      await enter('b');
      const [charge] = (ended.get('a') as unknown as { charges: unknown[] }).charges;
      const ref = { chargedAt: START_MS, soft: false };
      await store.amend([{ action: 'refund', charge, amount: 1, ref }], 60_000);
      expect(order()).toBe('a');
      await advance(50);
      expect(ended.get('b')!.allowed).toBe(true);
    });

    test('close answers all who wait, and leaves no timer', async () => {
      const { limiter, enter, quiet, ended } = setUp(subject, SLOTS);
      for (const label of ['a', 'b', 'c']) await enter(label);
      await limiter.close();
      await quiet();
      await enter('late');
      expect([...ended.values()].map(({ reason }) => reason)).toEqual([null, 'limit', 'limit', 'limit']);
      // A remote store keeps timers of its own.
      if (subject === memory) expect(jest.getTimerCount()).toBe(0);
    });
  });
});

test.each([-1, 'soon', NaN, null])('wait refuses maxWait: %p, and charges nothing', async (maxWait) => {
  const { limiter } = setUp(memory, HOURLY);
  await expect(limiter.wait('key', { maxWait } as never)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  expect((await limiter.usage('key'))[0]!.used).toBe(0);
});

test('consumeSync cannot wait for a slot, and a shadow rule keeps nobody waiting', async () => {
  expect(() => setUp(memory, SLOTS).limiter.consumeSync('key')).toThrow(/free slot/);
  const { enter, order } = setUp(memory, { ...SLOTS, mode: 'shadow' });
  await enter('a');
  await enter('b');
  expect(order()).toBe('a b');
});
