import { figure, printHeading, printTable } from '../harness/report';
import { SEED } from '../overload/settings';
import { LEAST_FAVOURED, MOST_HARM, quantile, summarise, type Summary } from '../overload/simulation/summary';

const COUNT = 1000;
/** The controller was tuned on lower seeds. */
const FIRST_SEED = 12_000 + COUNT * SEED;
const MOST_SEEDS_SHOWN = 10;

type Values = Summary[keyof Summary];

function row(measure: string, result: string, target: string, met: boolean): string[] {
  return [measure, result, `${target}: ${met ? 'met' : 'MISSED'}`];
}

function inEvery(
  measure: string,
  values: Values,
  target: string,
  isMet: (value: number) => boolean,
): string[] {
  const missed = values.filter(({ value }) => !isMet(value)).map(({ seed }) => seed);
  const seeds = missed.length === 0 ? '' : `; not in ${missed.slice(-MOST_SEEDS_SHOWN).join(', ')}`;
  const result = `Holds in ${values.length - missed.length} of ${values.length}${seeds}`;
  return row(measure, result, target, missed.length === 0);
}

function capacityRow(name: string, { ofCapacity }: Summary, share: number, least: number): string[] {
  const percent = 100 * quantile(ofCapacity, share);
  const result = `${figure(percent, 1)}%, of ${ofCapacity.length} scenarios`;
  return row(`Share of capacity, ${name}`, result, `≥ ${least}%`, percent >= least);
}

export async function overloadScenarios(): Promise<void> {
  printHeading(
    'Overload in generated scenarios',
    `${figure(COUNT)} simulated scenarios, from seed ${FIRST_SEED}.`,
  );
  const summary = summarise(FIRST_SEED, COUNT);
  const { harm, favoured, recovery } = summary;
  const worst = figure(quantile(harm, 1), 2);
  printTable(
    ['Measure', 'Result', 'Target'],
    [
      inEvery(`Harm, at worst ${worst} points`, harm, `≤ ${MOST_HARM} points`, (value) => value <= MOST_HARM),
      capacityRow('median', summary, 0.5, 90),
      capacityRow('5th percentile', summary, 0.05, 75),
      inEvery(
        'Polite clients or high priority served',
        favoured,
        '≥ 98%',
        (value) => value >= LEAST_FAVOURED,
      ),
      inEvery('Last refusal after the end', recovery, '≤ 2 s or three latencies', (value) => value <= 1),
    ],
  );
}
