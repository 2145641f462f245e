import { once } from 'node:events';
import { createServer } from 'node:http';
import { Redis } from 'ioredis';
import type OpenAI from 'openai';
import { redisStore } from 'rate-limiter-kit/redis';
import { providerClient, providerLimiter } from '../../examples/provider-worker';
import { listen } from '../../packages/client/test/rig';
import { START_MS } from '../stores/timeline';
import { allowOutage } from '../support/outages';
import { redisDatabase } from '../support/shared-servers';
import { until } from '../support/until';

const stops: (() => unknown)[] = [];
afterEach(async () => {
  for (const stop of stops.splice(0)) await stop();
});

/** Four workers, each with its own connection to one Redis, whose time stands still until the test moves it. */
async function startWorkers(refusals: Record<string, string>[] = []) {
  const clock = { nowMs: 0 };
  const arrivals: number[] = [];
  const baseURL = await listen(
    createServer((_, res) => {
      const refusal = refusals[arrivals.push(clock.nowMs) - 1];
      res.writeHead(refusal ? 429 : 200, { 'content-type': 'application/json', ...refusal });
      res.end(JSON.stringify(refusal ? { error: { message: 'Slow down.' } } : { id: 'answer' }));
    }),
  );
  const { url } = await redisDatabase();
  const workers = [1, 2, 3, 4].map(() => {
    const client = new Redis(url);
    const limiter = providerLimiter(redisStore({ client, clock: () => START_MS + clock.nowMs }), '10s');
    stops.push(() => limiter.close().then(() => client.status === 'end' || client.disconnect()));
    return { client, limiter, openai: providerClient(limiter, { baseURL, apiKey: 'none' }) };
  });
  await Promise.all(workers.map(({ client }) => once(client, 'ready')));
  /** Once this resolves, Redis has judged what the workers had sent it. */
  const roundTrip = () => Promise.all(workers.map(({ limiter }) => limiter.usage('provider')));
  return { workers, clock, arrivals, roundTrip };
}

const ask = async ({ openai }: { openai: OpenAI }) =>
  (await openai.responses.create({ model: 'm', input: 'Hi' })).id;

test('four workers share 10 calls in 1.1 seconds, and a retry counts as one', async () => {
  const { workers, clock, arrivals, roundTrip } = await startWorkers([{}]);
  const answers = Promise.all([...workers, ...workers, ...workers].map(ask));
  await until(() => arrivals.length === 10);
  await roundTrip();
  clock.nowMs = 1100;
  expect(await answers).toEqual(Array(12).fill('answer'));
  expect(arrivals).toEqual([...Array(10).fill(0), ...Array(3).fill(1100)]);
  expect((await roundTrip())[0]![0]).toMatchObject({ rule: 'second', used: 3 });
});

test("one worker's 429 pauses all four", async () => {
  const { workers, clock, arrivals, roundTrip } = await startWorkers([{ 'retry-after-ms': '200' }]);
  const [first, ...others] = workers;
  const answers = [ask(first!)];
  while ((await others[0]!.limiter.peek('provider')).allowed);
  const asked = others.map(({ limiter }) => new Promise((resolve) => limiter.on('storeCall', resolve)));
  answers.push(...others.map(ask));
  await Promise.all(asked);
  await roundTrip();
  clock.nowMs = 200;
  expect(await Promise.all(answers)).toEqual(Array(4).fill('answer'));
  expect(arrivals).toEqual([0, 200, 200, 200, 200]);
});

test('the SDK gets a 429 that is not worth repeating', async () => {
  const { workers, arrivals } = await startWorkers([{ 'x-should-retry': 'false' }]);
  await expect(ask(workers[0]!)).rejects.toMatchObject({ status: 429, message: '429 Slow down.' });
  expect(arrivals).toEqual([0]);
});

test('the SDK gives a wait beyond maxWaitMs as the cause of its error', async () => {
  const { workers, arrivals } = await startWorkers();
  await workers[0]!.limiter.block('provider', '1h', { rule: 'second' });
  await expect(ask(workers[1]!)).rejects.toMatchObject({ cause: { code: 'WAIT_TOO_LONG' } });
  expect(arrivals).toEqual([]);
});

test('a call succeeds although its pause cannot be stored', async () => {
  allowOutage();
  const { workers, clock, arrivals } = await startWorkers([{ 'retry-after-ms': '20' }]);
  const worker = workers[0]!;
  worker.limiter.on('storeError', () => undefined);
  worker.client.disconnect();
  await once(worker.client, 'end');
  const ticking = setInterval(() => (clock.nowMs += 10), 10);
  stops.push(() => clearInterval(ticking));
  expect(await ask(worker)).toBe('answer');
  expect(arrivals).toHaveLength(2);
});
