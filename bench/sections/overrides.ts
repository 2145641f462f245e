import { type AppSetup, OURS } from '../contenders/app';
import { figure, printHeading, printTable, times, verdict } from '../harness/report';
import { compare } from '../harness/rounds';

const MANY = 100_000;

export async function overrides(): Promise<void> {
  printHeading(
    'Overrides',
    `Time of a whole request on the memory store, without the option and with ${figure(MANY)} overrides. Half of the clients have one.`,
  );
  const rows: string[][] = [];
  for (const framework of ['Express', 'Fastify'] as const) {
    const setups = [undefined, MANY].map((count): AppSetup => ({
      framework,
      limiter: OURS,
      limits: 1,
      overrides: count,
    }));
    const mean = await compare('request-time', setups, { launches: 3, rounds: 15, average: 'mean' });
    const [offUs, addedUs] = [mean(0, 'ns') / 1000, mean(1, 'ns', 0) / 1000];
    const ratio = (offUs + addedUs) / offUs;
    rows.push([framework, figure(offUs, 2), figure(addedUs, 2), times(ratio), verdict(ratio, 1.1)]);
  }
  printTable(['Framework', 'µs without', 'µs added', 'Ratio', 'Target'], rows);
}
