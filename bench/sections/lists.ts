import { figure, printHeading, printTable, times } from '../harness/report';
import { compare } from '../harness/rounds';
import type { ListSetup } from '../probes/list-time';

const LONG: ListSetup[] = [
  { list: 'CIDR ranges', length: 10_000 },
  { list: 'rules by path', length: 200 },
  { list: 'rules by attribute', length: 200 },
];

export async function lists(): Promise<void> {
  printHeading('Long lists', 'CPU time of one decision, in which one rule applies.');
  const rows: string[][] = [];
  for (const long of LONG) {
    const mean = await compare('list-time', [{ ...long, length: 1 }, long], {
      launches: 1,
      rounds: 15,
      average: 'mean',
    });
    const [shortNs, longNs] = [mean(0, 'ns'), mean(1, 'ns')];
    rows.push([
      `${figure(long.length)} ${long.list}`,
      figure(shortNs),
      figure(longNs),
      times(longNs / shortNs),
    ]);
  }
  printTable(['List', 'ns with one', 'ns with all', 'Ratio'], rows);
}
