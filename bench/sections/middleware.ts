import { BARE, HEADERS_ONLY, OURS } from '../contenders/app';
import { FRAMEWORKS } from '../contenders/frameworks';
import type { KeyKind } from '../harness/clients';
import { figure, printHeading, printTable, times, verdict } from '../harness/report';
import { compare } from '../harness/rounds';
import type { MiddlewareSetup } from '../probes/middleware-time';

const LOADS: [framework: MiddlewareSetup['framework'], keys: KeyKind, limits: number, atMost: number][] = [
  ['Express', 'IPv4', 1, 0.5],
  ['Express', 'IPv6', 1, 0.4],
  ['Express', 'API key', 3, 0.4],
  ['Koa', 'IPv4', 1, 0.4],
  ['Koa', 'IPv6', 1, 0.9],
  ['Koa', 'API key', 3, 0.5],
];

type Scale = Pick<MiddlewareSetup, 'clients' | 'turnMs' | 'windowMs'> & { launches: number; rounds: number };

/** The targets are set for this many clients. */
export const TEN_THOUSAND: Scale = { clients: 10_000, turnMs: 200, launches: 3, rounds: 15 };

/**
 * Shows what is left when no cache helps. The window outlasts the run, so that every client is still held. A large heap is
 * collected rarely, so the turns are long.
 */
export const MILLION: Scale = { clients: 1_000_000, turnMs: 2000, windowMs: 600_000, launches: 1, rounds: 8 };

export function middleware({ launches, rounds, ...scale }: Scale): () => Promise<void> {
  return async () => {
    printHeading(
      `Direct calls to the middleware, with ${figure(scale.clients)} clients`,
      'Mean CPU time of all threads, garbage collection included, over that of a call without any middleware. Three limits are three rules of ours, or three copies of the peer.',
    );
    const rows: string[][] = [];
    for (const [framework, keys, limits, atMost] of LOADS) {
      const { peer } = FRAMEWORKS[framework];
      const setups = [BARE, HEADERS_ONLY, peer, OURS].map((limiter): MiddlewareSetup => ({
        framework,
        limiter,
        limits,
        keys,
        ...scale,
      }));
      const mean = await compare('middleware-time', setups, { launches, rounds, average: 'mean' });
      const [headersUs, peerUs, oursUs] = [1, 2, 3].map((at) => mean(at, 'ns', 0) / 1000) as [
        number,
        number,
        number,
      ];
      const ratio = oursUs / peerUs;
      const figures = [headersUs, peerUs, oursUs].map((us) => figure(us, 2));
      rows.push([framework, `${limits} by ${keys}`, peer, ...figures, times(ratio), verdict(ratio, atMost)]);
    }
    printTable(
      ['Framework', 'Limits', 'Peer', 'Headers only, µs', 'Peer, µs', 'Ours, µs', 'Ratio', 'Target'],
      rows,
    );
  };
}
