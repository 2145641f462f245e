import { randomInt } from 'node:crypto';
import { median } from './median';
import type { Sample } from './probe';
import { ProbeProcess } from './process';

export interface Plan<Setup> {
  /** Fresh processes per contender: the JIT does not settle on the same code every time. */
  launches: number;
  /** Turns per process. */
  rounds: number;
  /** Turns taken first and thrown away, for probes that cannot warm themselves up. */
  warmUps?: number;
  /** Replaces the plain turn, for probes that the runner has to drive. */
  turn?: (probe: ProbeProcess, setup: Setup) => Promise<Sample>;
  /** All contenders take their turn at once. Only for probes that do not time throughput. */
  together?: boolean;
  /** A mean counts the few turns in which a full garbage collection falls. Default: the median. */
  average?: 'mean' | 'median';
}

/**
 * The average of one measure of one contender, named by its position in the list of set-ups. With a baseline, the average
 * of their difference within each round, which holds steady while the machine's speed drifts.
 */
export type Medians = (contender: number, measure: string, baseline?: number) => number;

export const ONCE: Plan<object> = { launches: 1, rounds: 1, together: true };

/** Contenders take short turns in random order, so that a busy spell of the machine hits all of them alike. */
export async function compare<Setup extends object>(
  probe: string,
  setups: Setup[],
  plan: Plan<NoInfer<Setup>>,
): Promise<Medians> {
  const samples = setups.map((): Sample[] => []);
  for (let launch = 0; launch < plan.launches; launch++) {
    const processes = setups.map((setup) => new ProbeProcess(probe, setup));
    let warm = false;
    const turns = processes.map((process, contender) => async (): Promise<void> => {
      const sample = await (plan.turn ? plan.turn(process, setups[contender]!) : process.turn());
      if (warm) samples[contender]?.push(sample);
    });
    try {
      await Promise.all(processes.map((process) => process.ready));
      for (let round = 0; round < (plan.warmUps ?? 0); round++) for (const turn of turns) await turn();
      warm = true;
      for (let round = 0; round < plan.rounds; round++) {
        if (plan.together) await Promise.all(turns.map((turn) => turn()));
        else for (const turn of shuffled(turns)) await turn();
      }
    } finally {
      await Promise.all(processes.map((process) => process.stop()));
    }
  }
  function read(contender: number, round: number, measure: string): number {
    const value = samples[contender]?.[round]?.[measure];
    if (value === undefined)
      throw new Error(`The probe ${probe} has no ${measure} for contender ${contender}.`);
    return value;
  }
  const average = plan.average === 'mean' ? mean : median;
  return (contender, measure, baseline) =>
    average(
      Array.from(
        { length: plan.launches * plan.rounds },
        (_, round) =>
          read(contender, round, measure) - (baseline === undefined ? 0 : read(baseline, round, measure)),
      ),
    );
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** A fixed order would leave one contender always running beside the same other's garbage collector. */
function shuffled<T>(items: T[]): T[] {
  const left = [...items];
  return items.map(() => left.splice(randomInt(left.length), 1)[0]!);
}
