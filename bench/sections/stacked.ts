import { BARE, OURS, type AppSetup } from '../contenders/app';
import { FRAMEWORKS } from '../contenders/frameworks';
import { figure, printHeading, printTable, times } from '../harness/report';
import { compare } from '../harness/rounds';

export async function stacked(): Promise<void> {
  printHeading(
    'Three limits on one request',
    'Mean CPU time added by three rules in one middleware, and by three copies of the peer. @fastify/rate-limit applies one limit per request.',
  );
  const rows: string[][] = [];
  for (const framework of ['Express', 'Koa'] as const) {
    const { peer } = FRAMEWORKS[framework];
    const setups = [BARE, peer, OURS].map((limiter): AppSetup => ({ framework, limiter, limits: 3 }));
    const mean = await compare('request-time', setups, { launches: 3, rounds: 15, average: 'mean' });
    const peerUs = mean(1, 'ns', 0) / 1000;
    const oursUs = mean(2, 'ns', 0) / 1000;
    rows.push([framework, peer, figure(peerUs, 2), figure(oursUs, 2), times(oursUs / peerUs)]);
  }
  printTable(['Framework', 'Peer', 'Peer, µs', `${OURS}, µs`, 'Against the peer'], rows);
}
