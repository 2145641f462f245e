import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { memoryStore } from 'rate-limiter-kit';
import request from 'supertest';
import { createApp } from '../../examples/policies/checkout';
import { RedisServer } from '../../scripts/redis-server';
import { until } from '../support/until';

const stops: (() => unknown)[] = [];
afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

/** Sends each order once the one before is decided, until one is refused. Answers when the others started. */
async function fillQueue(send: (order: number) => request.Test, lines: string[]) {
  const firstSentMs = Date.now();
  const pending: Promise<request.Response>[] = [];
  while (!lines.includes('Refused')) {
    pending.push(Promise.resolve(send(pending.length)));
    await until(() => lines.length === pending.length);
  }
  const responses = await Promise.all(pending);
  expect(responses.pop()!.status).toBe(429);
  return responses.map(({ body }) => body.startedAtMs - firstSentMs);
}

function expectPacedInOrder(startsMs: number[]) {
  expect(startsMs.length).toBeGreaterThanOrEqual(5);
  expect(startsMs).toEqual([...startsMs].sort((a, b) => a - b));
  // A timer runs from the start of its event-loop turn, so it can look a little early.
  startsMs.forEach((startMs, order) => expect(startMs).toBeGreaterThan(order * 500 - 100));
}

test('in memory, orders queue at 2 a second up to maxWait', async () => {
  const lines: string[] = [];
  const { app, limiter } = createApp({ store: memoryStore({ clock: () => 1e12 }) }, (line) =>
    lines.push(line),
  );
  stops.push(() => limiter.close());
  expectPacedInOrder(await fillQueue(() => request(app).post('/checkout'), lines));
  expect(lines).toEqual([...[0, 500, 1000, 1500, 2000].map((ms) => `Queued for ${ms} ms`), 'Refused']);
});

test('two processes share one queue through Redis', async () => {
  const redis = await RedisServer.start();
  stops.push(() => redis.stop());
  const lines: string[] = [];
  const args = [
    '--import',
    'tsx',
    '--require',
    './scripts/embed-require.cjs',
    'examples/policies/checkout.ts',
  ];
  const urls = await Promise.all(
    [0, 1].map(async () => {
      const child = spawn(process.execPath, args, {
        cwd: join(__dirname, '../..'),
        env: {
          ...process.env,
          NODE_ENV: 'development',
          PORT: '0',
          REDIS_URL: `redis://127.0.0.1:${redis.port}`,
        },
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const closed = once(child, 'close');
      stops.push(() => (child.kill(), closed));
      const output = createInterface(child.stdout);
      const [greeting] = await once(output, 'line');
      output.on('line', (line) => lines.push(line));
      return greeting.replace('Listening on ', '');
    }),
  );
  expectPacedInOrder(await fillQueue((order) => request(urls[order % 2]).post('/checkout'), lines));
  for (const line of lines.slice(0, -1)) expect(Number(/\d+/.exec(line))).toBeLessThanOrEqual(2000);
}, 30_000);
