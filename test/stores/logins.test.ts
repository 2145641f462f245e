import { memory, useRedis } from '../support/store-kinds';
import { closeLimiters, freshStore, MINUTE, respond, SECOND, timeline } from './timeline';

const HOUR = 60 * MINUTE;
const FAILURES = { limit: 5, window: '1h', count: 'failed' };
const RECIPE = [
  { name: 'pair', key: ['attr:account', 'ip'], ...FAILURES, limit: 2, lockout: '1h' },
  { name: 'address', ...FAILURES, limit: 30 },
  { name: 'account', key: 'attr:account', ...FAILURES, limit: 4 },
  { name: 'quota', key: 'attr:account', limit: 100, window: '1d' },
];

afterEach(closeLimiters);

describe.each([memory, useRedis()])('$name', (store) => {
  test.each([{}, { lockout: '1h' }, { algorithm: 'fixed-window' }, { algorithm: 'sliding-log' }])(
    'logins in flight cause a short wait, and failures a long one: %j',
    async (more) => {
      const { limiter } = timeline(store, { ...FAILURES, ...more });
      const logins = await Promise.all(Array.from({ length: 8 }, () => limiter.consume('ann')));
      expect(logins.map(({ retryAfterMs }) => retryAfterMs)).toEqual([0, 0, 0, 0, 0, 2000, 2000, 2000]);
      for (const login of logins.slice(0, 4)) await respond(login, 401);
      expect((await limiter.consume('ann')).retryAfterMs).toBe(2000);
      await respond(logins[4], 401);
      expect((await limiter.consume('ann')).retryAfterMs).toBe(HOUR);
    },
  );

  test('a charge that is never confirmed stops passing for one in flight', async () => {
    const { limiter, clock } = timeline(store, { ...FAILURES, limit: 1 });
    await limiter.consume('ann');
    clock.nowMs += 30 * SECOND;
    expect((await limiter.consume('ann')).retryAfterMs).toBe(HOUR - 30 * SECOND);
  });

  test.each([
    ['ann', {}],
    ['~ann', {}],
    ['a'.repeat(200), {}],
    ['ann', { hashKeys: true }],
  ])(
    'unlock lifts the lockouts of %.8s at every address, and nothing else: %j',
    async (account, settings) => {
      const limiter = freshStore(store).limiterFor({ rules: RECIPE, ...settings });
      const subjects = [account, `${account}2`].flatMap((name) =>
        ['192.0.2.1', '192.0.2.2'].map((ip) => ({ ip, attrs: { account: name } })),
      );
      for (const subject of [...subjects, ...subjects]) await respond(await limiter.consume(subject), 401);
      const reasons = () =>
        Promise.all(subjects.map(async (subject) => (await limiter.peek(subject)).reason));
      expect(await reasons()).toEqual(['blocked', 'blocked', 'blocked', 'blocked']);
      await limiter.unlock(account);
      expect(await reasons()).toEqual([null, null, 'blocked', 'blocked']);
      expect((await limiter.usage(subjects[0])).map(({ used }) => used)).toEqual([0, 4, 0, 4]);
    },
  );
});

test('unlock says what it needs', async () => {
  const { limiter } = timeline(memory, FAILURES);
  await expect(limiter.unlock('ann')).rejects.toThrow('a rule that counts failures by account');
  await expect(limiter.unlock(undefined)).rejects.toThrow("takes an account's name");
});
