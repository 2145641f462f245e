import assert from 'node:assert/strict';
import autocannon from 'autocannon';
import { assertLimited, BARE, OURS, type AppSetup } from '../contenders/app';
import { FRAMEWORKS } from '../contenders/frameworks';
import type { Sample } from '../harness/probe';
import type { ProbeProcess } from '../harness/process';
import { figure, printHeading, printTable, times } from '../harness/report';
import { compare } from '../harness/rounds';

const CONNECTIONS = 20;
/** Without pipelining the load generator is slower than the servers, and all of them look alike. */
const PIPELINING = 10;
const TURN_MS = 400;

async function load(server: ProbeProcess, setup: AppSetup): Promise<Sample> {
  const before = await server.turn();
  const url = `http://127.0.0.1:${before.port}/`;
  const startMs = performance.now();
  const result = await autocannon({
    url,
    connections: CONNECTIONS,
    pipelining: PIPELINING,
    duration: TURN_MS / 1000,
    sampleInt: 50,
  });
  const seconds = (performance.now() - startMs) / 1000;
  const after = await server.turn();
  assert.equal(result.errors + result.non2xx, 0, `${setup.limiter} failed or refused requests.`);

  const response = await fetch(url);
  await response.text();
  const headers = [...response.headers].map(([name, value]) => `${name}: ${value}`);
  assertLimited(setup, [`HTTP/1.1 ${response.status} ${response.statusText}`, ...headers].join('\n'));

  return {
    perSecond: result['2xx'] / seconds,
    cpuUs: (after.cpuUs! - before.cpuUs!) / (after.served! - before.served!),
  };
}

export async function sockets(): Promise<void> {
  printHeading(
    'Requests per second over loopback',
    `autocannon on the same machine: one client address, ${CONNECTIONS} connections, ${PIPELINING} requests pipelined on each.`,
  );
  const rows: string[][] = [];
  for (const framework of ['Express', 'Koa', 'Fastify'] as const) {
    const limiters = [BARE, FRAMEWORKS[framework].peer, OURS];
    const setups = limiters.map((limiter): AppSetup => ({ framework, limiter, limits: 1 }));
    const median = await compare('server', setups, { launches: 3, warmUps: 2, rounds: 5, turn: load });
    for (const [index, limiter] of limiters.entries()) {
      const perSecond = median(index, 'perSecond');
      const share = perSecond / median(0, 'perSecond');
      const ratio = perSecond / median(1, 'perSecond');
      const target =
        framework === 'Fastify' && limiter === OURS ? `≥ 1.00×: ${ratio >= 1 ? 'met' : 'MISSED'}` : '';
      const cpuUs = figure(median(index, 'cpuUs'), 1);
      rows.push([framework, limiter, figure(perSecond), times(share), times(ratio), cpuUs, target]);
    }
  }
  printTable(
    [
      'Framework',
      'Limiter',
      'Requests per second',
      'Against bare',
      'Against the peer',
      'Server CPU, µs per request',
      'Target',
    ],
    rows,
  );
}
