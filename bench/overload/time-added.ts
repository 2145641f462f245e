import { type AppSetup, OURS } from '../contenders/app';
import type { Sample } from '../harness/probe';
import type { ProbeProcess } from '../harness/process';
import { compare } from '../harness/rounds';

export interface TimeAdded {
  addedUs: number;
  /** How many requests were timed with the option on. */
  sent: number;
  /** How many of those did not start synchronously. */
  waited: number;
}

/** Compares one rule with the option on against the same rule with it off. */
export async function timeAdded(framework: AppSetup['framework']): Promise<TimeAdded> {
  const setups = [false, true].map((overload): AppSetup => ({
    framework,
    limiter: OURS,
    limits: 1,
    overload,
  }));
  let [sent, waited] = [0, 0];
  // A mean would hide a wait that is rare.
  async function turn(probe: ProbeProcess, { overload }: AppSetup): Promise<Sample> {
    const sample = await probe.turn();
    if (overload) [sent, waited] = [sent + sample.sent!, waited + sample.waited!];
    return sample;
  }
  const mean = await compare('request-time', setups, { launches: 3, rounds: 20, turn, average: 'mean' });
  return { addedUs: mean(1, 'ns', 0) / 1000, sent, waited };
}
