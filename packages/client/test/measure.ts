// Prints the figures in docs/client.md: 100 parallel calls against 10 a second, with default options.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { withRetry } from 'rate-limiter-kit/client';
import { limiters } from './limiters';

async function measure(name: string) {
  const server = await limiters[name]!(10);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const row = { name, passed: 0, refusedAtFirst: 0, refusedLater: 0, seconds: 0 };
  let sent = 0;
  const retrying = withRetry(async (...args) => {
    const column = sent++ < 100 ? 'refusedAtFirst' : 'refusedLater';
    const response = await fetch(...args);
    if (response.status === 429) row[column]++;
    return response;
  });
  const startMs = performance.now();
  const responses = await Promise.all(Array.from({ length: 100 }, () => retrying(url)));
  row.seconds = Math.round((performance.now() - startMs) / 100) / 10;
  row.passed = responses.filter(({ ok }) => ok).length;
  server.close().closeAllConnections();
  return row;
}

async function main() {
  const rows = [];
  for (const name of Object.keys(limiters)) rows.push(await measure(name));
  console.table(rows);
}

void main();
