import { useMatrixStores } from '../support/store-kinds';
import {
  closeLimiters,
  consumeAtOnce,
  countAdmitted,
  freshStore,
  MINUTE,
  SECOND,
  timeline,
} from './timeline';

afterEach(closeLimiters);

describe.each(useMatrixStores())('$name store', (store) => {
  const perSecond = { name: 'second', limit: 2, window: '1s' };
  const perMinute = { name: 'minute', limit: 5, window: '1m' };
  const everyone = { name: 'everyone', limit: 3, window: '1m', key: 'global' };

  describe('several rules', () => {
    test.each([
      ['first', [perSecond, perMinute]],
      ['last', [perMinute, perSecond]],
    ])('a refusal by the %s rule charges no other', async (_, rules) => {
      const { limiter, clock } = timeline(store, { rules });
      const admitted = [];
      for (let second = 0; second < 4; second++, clock.nowMs += SECOND) {
        admitted.push(countAdmitted(await consumeAtOnce(limiter, 10)));
      }
      expect(admitted).toEqual([2, 2, 1, 0]);
    });

    test('a refused client does not use up a global rule', async () => {
      const { limiter } = timeline(store, { rules: [everyone, perSecond] });
      await consumeAtOnce(limiter, 10);
      expect(await limiter.consume('second client')).toMatchObject({ allowed: true, rule: 'everyone' });
      expect(await limiter.consume('third client')).toMatchObject({ allowed: false, rule: 'everyone' });
    });

    test('an admission speaks for the rule closest to exhaustion', async () => {
      const { limiter } = timeline(store, { rules: [perMinute, perSecond] });
      expect(await limiter.consume('client')).toMatchObject({
        rule: 'second',
        limit: 2,
        remaining: 1,
        resetAfterMs: SECOND,
      });
    });

    test('a refusal speaks for the rule with the longest wait', async () => {
      const rules = [perSecond, { ...perMinute, limit: 2 }, { name: 'short', limit: 2, window: '2s' }];
      const { limiter } = timeline(store, { rules });
      await consumeAtOnce(limiter, 2);
      expect(await limiter.consume('client')).toMatchObject({ rule: 'minute', retryAfterMs: MINUTE });
    });

    test('delayMs is the longest of all, whichever rule speaks', async () => {
      const queue = (name: string, limit: number) => ({
        name,
        algorithm: 'leaky-bucket',
        limit,
        window: '1s',
      });
      const { limiter } = timeline(store, { rules: [queue('fast', 100), queue('slow', 10), perSecond] });
      await limiter.consume('client');
      expect(await limiter.consume('client')).toMatchObject({ allowed: true, rule: 'second', delayMs: 100 });
    });
  });

  describe('reset', () => {
    async function remainingAfterReset(options?: { rule: string }) {
      const { limiter } = timeline(store, { rules: [perSecond, perMinute, everyone] });
      await limiter.consume('client');
      await limiter.reset('client', options);
      const { results } = await limiter.consume('client');
      return Object.fromEntries(results.map(({ rule, remaining }) => [rule, remaining]));
    }

    test('clears every rule but a global one', async () => {
      expect(await remainingAfterReset()).toEqual({ second: 1, minute: 4, everyone: 1 });
    });

    test('clears only the rule named', async () => {
      expect(await remainingAfterReset({ rule: 'minute' })).toEqual({ second: 0, minute: 4, everyone: 1 });
    });

    test('clears a global rule that is named', async () => {
      expect(await remainingAfterReset({ rule: 'everyone' })).toEqual({ second: 0, minute: 3, everyone: 2 });
    });
  });

  describe('limiters that share a store', () => {
    const unnamed = { limit: 1, window: '1m' };

    test('a second open limiter with the same rule name throws and asks for a name', () => {
      const { limiterFor } = freshStore(store);
      limiterFor(unnamed);
      expect(() => limiterFor(unnamed)).toThrow(/name/);
    });

    test('the name is free again once the first is closed', async () => {
      const { limiterFor } = freshStore(store);
      await limiterFor(unnamed).close();
      expect((await limiterFor(unnamed).consume('client')).allowed).toBe(true);
    });

    test('closing a limiter twice does not free the name of its successor', async () => {
      const { limiterFor } = freshStore(store);
      const first = limiterFor(unnamed);
      await first.close();
      limiterFor(unnamed);
      await first.close();
      expect(() => limiterFor(unnamed)).toThrow(/name/);
    });

    test('a limiter that fails to start holds none of its names', async () => {
      const { limiterFor } = freshStore(store);
      limiterFor(perMinute);
      expect(() => limiterFor({ rules: [perSecond, perMinute] })).toThrow(/minute/);
      expect((await limiterFor(perSecond).consume('client')).allowed).toBe(true);
    });

    test('rules with different names count apart, and outlive each other', async () => {
      const { limiterFor } = freshStore(store);
      const login = limiterFor({ ...unnamed, name: 'login' });
      const search = limiterFor({ ...unnamed, name: 'search' });
      expect((await login.consume('client')).allowed).toBe(true);
      expect((await search.consume('client')).allowed).toBe(true);
      await login.close();
      expect((await search.consume('client')).allowed).toBe(false);
    });
  });

  test('keys are plain text, whatever they hold', async () => {
    const { limiter } = timeline(store, { limit: 1, window: '1m' });
    const long = 'x'.repeat(10_000);
    const keys = [
      'a',
      'A',
      'a ',
      'a:b',
      '{a}',
      '}a',
      '*',
      '__proto__',
      'a\0',
      'a\r\n',
      'é',
      '🙂',
      '\ud800',
      '\ud801',
      '\udc00',
      '\ufffd',
      '%uD800',
      `${long}\ud800`,
      `${long}\ud801`,
      `${long}1`,
      `${long}2`,
    ];
    const round = () => Promise.all(keys.map((key) => limiter.consume(key)));
    expect(countAdmitted(await round())).toBe(keys.length);
    expect(countAdmitted(await round())).toBe(0);
  });
});
