import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { withRetry } from 'rate-limiter-kit/client';
import { limiters } from './limiters';

const cases = Object.keys(limiters).flatMap((name) => [
  [name, 'Retry-After'],
  [name, 'the reset alone'],
]) as [string, string][];

/** On a busy machine, calls that were sent together could arrive over more than a window. */
function holdUntilArrived(server: Server, count: number) {
  const [handle] = server.listeners('request');
  const held: unknown[][] = [];
  server.removeAllListeners('request').on('request', (...call) => {
    held.push(call);
    if (--count <= 0) for (const each of held.splice(0)) handle.apply(server, each);
  });
}

async function eightCalls(name: string, reads: string) {
  const server = await limiters[name]!(3);
  holdUntilArrived(server, 8);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const statuses: number[] = [];
  const counting: typeof fetch = async (...args) => {
    const response = await fetch(...args);
    statuses.push(response.status);
    const headers = new Headers(response.headers);
    if (reads !== 'Retry-After') headers.delete('retry-after');
    return new Response(response.body, { status: response.status, headers });
  };
  // The backoff is too short to get through by guessing.
  const retrying = withRetry(counting, { backoffMs: 1 });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  try {
    const bodies = await Promise.all(Array.from({ length: 8 }, async () => (await retrying(url)).text()));
    return { bodies, statuses };
  } finally {
    server.close().closeAllConnections();
  }
}

// The peers have no clock to inject, so all cases wait in earnest, side by side.
const runs = new Map<string, ReturnType<typeof eightCalls>>();
beforeAll(async () => {
  for (const [name, reads] of cases) runs.set(name + reads, eightCalls(name, reads));
  await Promise.allSettled(runs.values());
});

test.each(cases)('parallel calls all pass %s, reading %s', async (name, reads) => {
  const { bodies, statuses } = await runs.get(name + reads)!;
  expect(bodies).toEqual(Array(8).fill('ok'));
  expect(statuses).toContain(429);
  expect(statuses.slice(8).filter((status) => status === 429).length).toBeLessThanOrEqual(2);
});
