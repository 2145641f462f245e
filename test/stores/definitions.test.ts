import { createLimiter } from 'rate-limiter-kit';
import { partsOf } from '../../packages/limiter/src/limiter';
import { remoteStores } from '../support/stores';

const SECOND = 1000;
const MINUTE = 60_000;
const START = Date.UTC(2026, 0, 15);
/** Format 1, as a process with 10 an hour stored it. */
const STORED = `{"format":1,"definitions":[{"window":"3600000 ms","limit":"10","usedAt":${START + 5000}}]}`;

describe.each(remoteStores)('$name', (kind) => {
  function setUp() {
    let nowMs = START;
    const store = kind.create(() => nowMs);
    const start = (rule: object) => {
      const limiter = createLimiter({ name: 'api', limit: 10, window: '1h', ...rule, store });
      // It stands for another process, which would not know that the name is taken.
      partsOf(limiter)!.kernel.store.names.clear();
      const warnings = [];
      limiter.on('warning', (warning) => warnings.push(warning));
      return { limiter, warnings };
    };
    const { documents } = store as unknown as ReturnType<typeof partsOf>['kernel']['store'];
    const read = async () => (await documents.read('definitions', ['sliding-window api'], 5000)).texts[0];
    async function run(services, steps: number, stepMs: number) {
      for (let step = 0; step < steps; step++, nowMs += stepMs) {
        for (const { limiter } of services) {
          await limiter.consume(`client ${nowMs}`);
          // A check is two calls, which these follow.
          await read().then(read);
        }
      }
    }
    return { start, run, read, documents };
  }

  test('two services with one rule name and different windows each warn once', async () => {
    const { start, run } = setUp();
    const services = [start({}), start({ limit: 100, window: '1s' })];
    await run(services, 20, SECOND);
    expect(services.map(({ warnings }) => warnings)).toMatchObject([
      [
        {
          code: 'RULE_CONFLICT',
          message: expect.stringMatching(/"10 per 3600000 ms" here.*"100 per 1000 ms"/),
        },
      ],
      [{ code: 'RULE_CONFLICT' }],
    ]);
    await Promise.all(services.map(({ limiter }) => limiter.close()));
  });

  test('a rolling deploy of a new limit is quiet, and two limits that last are not', async () => {
    const { start, run } = setUp();
    const [old, next] = [start({}), start({ limit: 20 })];
    await run([old], 3, 60 * MINUTE);
    await run([old, next], 6, 5 * MINUTE);
    expect([old.warnings, next.warnings]).toEqual([[], []]);
    await run([old, next], 10, 5 * MINUTE);
    expect([old.warnings, next.warnings]).toMatchObject([
      [{ code: 'RULE_CONFLICT' }],
      [{ code: 'RULE_CONFLICT' }],
    ]);
    await Promise.all([old.limiter.close(), next.limiter.close()]);
  });

  test('a new window after the old process has ended is quiet, and format 1 is kept', async () => {
    const { start, run, read, documents } = setUp();
    await documents.write('definitions', [{ name: 'sliding-window api', text: STORED }], 5000);
    await run([], 6, SECOND);
    const next = start({ window: '1m' });
    await run([next], 10, SECOND);
    await next.limiter.close();
    expect(next.warnings).toEqual([]);
    expect(JSON.parse(await read()).definitions).toEqual([
      { window: '60000 ms', limit: '10', usedAt: START + 14_000 },
      ...JSON.parse(STORED).definitions,
    ]);
  });
});
