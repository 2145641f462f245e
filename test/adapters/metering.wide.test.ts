import { platform } from '../../packages/core/src/platform/platform';
import { matrixTargets, startApp } from '../support/app';
import { until } from '../support/until';

const QUOTA = {
  name: 'quota',
  algorithm: 'fixed-window',
  limit: 10_000,
  window: '1d',
  cost: 9000,
  notifyAt: 0.8,
};

afterEach(() => jest.restoreAllMocks());

describe.each(matrixTargets)('$name', (target) => {
  async function start(handler) {
    const app = await startApp(target, QUOTA, { handler });
    const notices: number[] = [];
    app.limiter.on('threshold', ({ used }) => notices.push(used));
    return { app, notices, used: async () => (await app.limiter.usage('127.0.0.1'))[0].used };
  }

  test("a rule's cost is an estimate, which fires no notice", async () => {
    const { app, notices, used } = await start(async ({ decision, send }) => {
      await decision.settle(100, { partial: true });
      await decision.settle(300);
      send('ok');
    });
    expect((await app.get()).headers['x-ratelimit-remaining']).toBe('1000');
    expect([await used(), notices]).toEqual([300, []]);
  });

  test('an estimate that is never settled fires it a few seconds after the response', async () => {
    const timers = jest.spyOn(platform.appClock, 'inBackground');
    const { app, notices } = await start(({ send }) => send('ok'));
    await app.get();
    const lingering = () => timers.mock.calls.find(([delayMs]) => delayMs === 3000);
    await until(() => lingering() !== undefined);
    expect(notices).toEqual([]);
    lingering()[1]();
    await until(() => notices.length > 0);
    expect(notices).toEqual([9000]);
  });

  test('a receipt outlasts the response', async () => {
    const { app, notices, used } = await start(({ decision, send }) => send(decision.receipt(), 202));
    const { text } = await app.get();
    await app.limiter.settle(text, 8500);
    expect([await used(), notices]).toEqual([8500, [8500]]);
  });
});
