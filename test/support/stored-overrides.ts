import type { Limiter } from 'rate-limiter-kit';

/** Tests a store that holds a fixture named format-1-overrides. `open` sets its clock to `seconds`. */
export function testStoredOverrides(open: (options: object, seconds: number) => Promise<Limiter>) {
  const options = { overrides: true };

  test.each([
    [0, 50_000],
    [7 * 86_400, 2],
  ])("a client's override is in force for its duration, at %d s", async (seconds, limit) => {
    const limiter = await open({ ...options, name: 'api', key: 'header:x-api-key', limit: 2 }, seconds);
    expect(await limiter.peek('key-1')).toMatchObject({ limit, degraded: false });
    expect(await limiter.peek('key-2')).toMatchObject({ limit: Infinity });
    expect((await limiter.overrides()).some(({ note }) => note === 'Trial é')).toBe(seconds === 0);
  });

  test('overrides of a bucket keep their burst, and can be removed', async () => {
    const rule = { name: 'burst', algorithm: 'token-bucket', limit: 10, burst: 30 };
    const limiter = await open({ ...options, ...rule }, 0);
    expect((await limiter.peek('192.0.2.1')).limit).toBe(7);
    expect(await limiter.removeOverride({ rule: 'burst', subject: '192.0.2.1' })).toBe(true);
    expect((await limiter.peek('192.0.2.1')).limit).toBe(60);
  });
}
