import { startApp, targets } from '../support/app';

describe.each(targets)('$name', (target) => {
  test('an override changes the answer and its headers, and text that is no address is refused', async () => {
    const app = await startApp(target, {
      name: 'api',
      limit: 1,
      window: '1h',
      headers: 'both',
      overrides: true,
    });
    await app.get().expect(200);
    await app.get().expect(429);
    await app.limiter.override({ rule: 'api', subject: app.handled[0]!.decision!.results[0], limit: 2 });
    await app
      .get()
      .expect(200)
      .expect('x-ratelimit-limit', '2')
      .expect('ratelimit-policy', '"api";q=2;w=3600');
    await app.get().expect(429);
    await expect(app.limiter.override({ rule: 'api', subject: 'hunter2', limit: 2 })).rejects.toThrow(
      'counts by address',
    );
  });
});
