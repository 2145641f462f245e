import { memoryStore } from 'rate-limiter-kit';
import request from 'supertest';
import { createApp } from '../../examples/policies/quota';

test('the quota example bills from the 31st, shows the usage and sends each notice once', async () => {
  let nowMs = Date.parse('2025-02-26T21:00+01:00');
  const notices: string[] = [];
  const storage = { store: memoryStore({ clock: () => nowMs }), storeTimeout: '10s' };
  const { app, limiter } = createApp(storage, (text) => notices.push(text));
  const job = (units: number, key = 'acme-key') =>
    request(app).post('/jobs').query({ units }).set('x-api-key', key);
  const usage = async (key = 'acme-key') => (await request(app).get('/usage').set('x-api-key', key)).body;
  try {
    await job(1, 'made-up').expect(401);
    expect(await usage()).toMatchObject([{ limit: 10_000, used: 0, remaining: 10_000 }]);
    await job(8000).expect(204);
    expect(notices).toEqual(['acme has reached 80%.']);
    await job(7000).expect(204);
    expect(await usage()).toMatchObject([{ used: 15_000, remaining: 0 }]);
    const refused = await job(1)
      .expect(429)
      .expect('retry-after', `${36 * 3600}`);
    expect(refused.body.detail).toContain('36 hours');

    await job(50_000, 'globex-key').expect(204);
    expect(await usage('globex-key')).toMatchObject([{ limit: null, used: 50_000 }]);
    expect(notices).toEqual(['acme has reached 80%.', 'acme has reached 100%.']);

    nowMs = Date.parse('2025-02-28T09:00+01:00');
    await job(1).expect(204);
  } finally {
    await limiter.close();
  }
});
