import { figure, printHeading, printTable } from '../harness/report';
import { compare } from '../harness/rounds';
import type { WaitingSetup } from '../probes/waiting-load';

const SETUP: WaitingSetup = { waiters: 20_000, perSecond: 10, watchMs: 5000 };
const MOST_BUSY = 0.05;

export async function waiting(): Promise<void> {
  printHeading(
    'Many waiting calls',
    `${figure(SETUP.waiters)} calls of \`wait\` on different keys, under a global rule of ${SETUP.perSecond} a second.`,
  );
  const median = await compare('waiting-load', [SETUP], { launches: 3, rounds: 1 });
  const busy = median(0, 'busy');
  const target = `< ${100 * MOST_BUSY}%: ${busy < MOST_BUSY ? 'met' : 'MISSED'}`;
  printTable(
    ['Admitted a second', 'Event loop busy', 'Target'],
    [[figure(median(0, 'perSecond'), 1), `${figure(100 * busy, 1)}%`, target]],
  );
}
