import type { Limiter } from 'rate-limiter-kit';

/** Tests a store that holds a fixture named format-1-notices-and-lockouts. `open` sets its clock to `seconds`. */
export function testNoticesAndLockouts(open: (options: object, seconds: number) => Promise<Limiter>) {
  test('a notice that has fired is not repeated', async () => {
    // 8@0, which fired the notice for 0.8
    const rule = { algorithm: 'calendar-window', window: 'month', anchor: '2025-10-31T09:00:00Z' };
    const limiter = await open({ ...rule, name: 'quota', limit: 10, notifyAt: [0.8, 1] }, 90);
    const notices: object[] = [];
    limiter.on('threshold', (notice) => notices.push(notice));
    await limiter.consume('alice', { cost: 2 });
    expect(notices).toMatchObject([{ threshold: 1, used: 10 }]);
  });

  test.each([
    [90, 870_000],
    [960, 3_600_000],
    [960 + 86_400, 60_000],
  ])('lockouts go on from their record at %d s', async (seconds, retryAfterMs) => {
    // Lockouts of a minute at 0, and of 15 minutes at 60
    const rule = { name: 'lockout', limit: 1, count: 'failed', lockout: ['1m', '15m', '1h'] };
    const limiter = await open(rule, seconds);
    await (await limiter.consume('alice')).settle(1);
    expect(await limiter.blocked()).toEqual([{ rule: 'lockout', key: 'alice', retryAfterMs }]);
  });
}
