import { BARE, CLIENTS, HEADERS_ONLY, OURS, type AppSetup } from '../contenders/app';
import { ROOMY_PEER } from '../contenders/fastify';
import { FRAMEWORKS } from '../contenders/frameworks';
import { TWO_HEADER_PEER } from '../contenders/hono';
import { figure, printHeading, printTable, times, verdict } from '../harness/report';
import { compare } from '../harness/rounds';

interface Target {
  framework: AppSetup['framework'];
  atMost: number;
  /** Further contenders, which are shown and not judged. */
  others?: string[];
}

export function requests(): Promise<void> {
  return timeAdded('Time added per request', 3, [
    { framework: 'Express', atMost: 0.4 },
    { framework: 'Koa', atMost: 0.6 },
    { framework: 'Fastify', atMost: 0.75, others: [ROOMY_PEER] },
  ]);
}

export function nestOn(platform: 'Express' | 'Fastify'): () => Promise<void> {
  const framework = `NestJS on ${platform}` as const;
  const atMost = platform === 'Express' ? 0.9 : 0.75;
  return () => timeAdded(`Time added per request in ${framework}`, 4, [{ framework, atMost }]);
}

export function hono(): Promise<void> {
  return timeAdded('Time added per request in Hono', 2, [
    { framework: 'Hono', atMost: 0.9, others: [TWO_HEADER_PEER] },
  ]);
}

async function timeAdded(title: string, launches: number, targets: Target[]): Promise<void> {
  printHeading(
    title,
    `Mean CPU time over the bare framework, garbage collection included: default settings, ${figure(CLIENTS)} clients, no sockets. "${HEADERS_ONLY}" sets three constant headers and limits nothing.`,
  );
  const rows: string[][] = [];
  for (const { framework, atMost, others = [] } of targets) {
    const { peer } = FRAMEWORKS[framework];
    const limiters = [BARE, HEADERS_ONLY, peer, ...others, OURS];
    const setups = limiters.map((limiter): AppSetup => ({ framework, limiter, limits: 1 }));
    const mean = await compare('request-time', setups, { launches, rounds: 15, average: 'mean' });
    const totalUs = (limiter: string): number => mean(limiters.indexOf(limiter), 'ns') / 1000;
    const addedUs = (limiter: string): number => mean(limiters.indexOf(limiter), 'ns', 0) / 1000;
    for (const limiter of limiters) {
      const ratio = addedUs(limiter) / addedUs(peer);
      const added = limiter === BARE ? ['', ''] : [figure(addedUs(limiter), 2), times(ratio)];
      rows.push([
        framework,
        limiter,
        figure(totalUs(limiter), 2),
        ...added,
        limiter === OURS ? verdict(ratio, atMost) : '',
      ]);
    }
  }
  printTable(['Framework', 'Limiter', 'µs per request', 'µs added', 'Against the peer', 'Target'], rows);
}
