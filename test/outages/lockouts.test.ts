import { MINUTE, respond } from '../stores/timeline';
import { until } from '../support/until';
import { fleet, kinds } from './rig';

const GUARD = { key: 'attr:account', limit: 4, window: '1h', count: 'failed', lockout: ['1m', '15m'] };

describe.each(kinds)('$name', (kind) => {
  async function setUp() {
    const { start, time } = fleet(kind, GUARD);
    const worker = await start();
    /** Fails `count` times, and answers the next decision. */
    const guess = async (count: number) => {
      for (let i = 0; i < count; i++) {
        const decision = await worker.limiter.consume('ann');
        expect(decision.allowed).toBe(true);
        await respond(decision, 401);
      }
      return worker.limiter.peek('ann');
    };
    return { worker, time, guess };
  }

  test('a lockout holds in an outage and ends on time, and the next takes the first entry', async () => {
    const { worker, time, guess } = await setUp();
    await guess(4);
    await worker.fail();
    const lockedOut = { degraded: true, reason: 'blocked', retryAfterMs: MINUTE };
    expect(await guess(0)).toMatchObject(lockedOut);
    time.nowMs += MINUTE;
    expect(await guess(4)).toMatchObject(lockedOut);
  });

  test('failures from before an outage count toward a lockout, which the store hears of afterwards', async () => {
    const { worker, guess } = await setUp();
    await guess(3);
    await worker.fail();
    expect(await guess(1)).toMatchObject({ degraded: true, reason: 'blocked', retryAfterMs: MINUTE });
    await worker.recover();
    await until(async () => (await guess(0)).reason === 'blocked');
    expect(await guess(0)).toMatchObject({ degraded: false, reason: 'blocked', retryAfterMs: MINUTE });
  });
});
