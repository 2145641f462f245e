import { setTimeout } from 'node:timers/promises';
import { partsOf } from '../../packages/limiter/src/limiter';
import { oneTarget, startApp } from '../support/app';
import { openRequest } from '../support/open-request';

// The controller reads the real event loop here, so these handlers take real time.

function useCpu(durationMs: number) {
  for (const endMs = performance.now() + durationMs; performance.now() < endMs;);
}

test('a cold service with routes of 1 ms and 2 s refuses nothing', async () => {
  const app = await startApp(
    oneTarget,
    { overload: true },
    { handler: ({ req, send }) => setTimeout(req.url === '/slow' ? 2000 : 1).then(() => send('ok')) },
  );
  const statuses: Promise<unknown>[] = [];
  for (let i = 0; i < 150; i++, await setTimeout(15))
    statuses.push(openRequest(app, i % 3 ? '/' : '/slow').status);
  expect(await Promise.all(statuses)).toEqual(Array(150).fill(200));
});

test('a dependency that has become slower is not taken for a queue', async () => {
  let latencyMs = 20;
  const handler = ({ send }) => setTimeout(latencyMs).then(() => send('ok'));
  const app = await startApp(oneTarget, { overload: true }, { handler });
  const [controller] = partsOf(app.limiter)!.overloadControllers;
  const limits = new Set<number>();
  for (let round = 0; round < 10; round++) {
    if (round === 4) latencyMs = 200;
    await Promise.all(Array.from({ length: 10 }, () => app.get().expect(200)));
    limits.add(controller!.stats().limit);
  }
  expect([...limits]).toEqual([Infinity]);
});

test.each([
  ['a pool of one connection', () => setTimeout(8)],
  ['the CPU', async () => useCpu(8)],
])('a page load of 50 requests that queue for %s is served whole', async (_, work) => {
  let last = Promise.resolve();
  const app = await startApp(
    oneTarget,
    { overload: true },
    { handler: ({ send }) => (last = last.then(work).then(() => send('ok'))) },
  );
  const statuses = Array.from({ length: 50 }, () => openRequest(app).status);
  expect(await Promise.all(statuses)).toEqual(Array(50).fill(200));
});
