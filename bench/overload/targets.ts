import { countOf, dueBetween, servedShare } from '../../examples/overload/load/tally';
import { figure } from '../harness/report';
import { goodPerSecond, type Trial } from './trial';

export interface Target {
  text: string;
  judge(trial: Trial): { text: string; met: boolean };
}

const RECOVERY_MS = 2000;

/** It rounds down, so that a miss never looks like the target. */
function percent(share: number): string {
  return `${figure(Math.floor(share * 1000) / 10, 1)}%`;
}

export function ofCapacity(least: number): Target {
  return {
    text: `≥ ${least}% of capacity`,
    judge(trial): ReturnType<Target['judge']> {
      const share = goodPerSecond(trial) / trial.scenario.capacity;
      return { text: `${percent(share)} of capacity`, met: share >= least / 100 };
    },
  };
}

export function served(least: number, group: string): Target {
  return {
    text: `≥ ${least}% served`,
    judge({ results }): ReturnType<Target['judge']> {
      const share = servedShare(results, group);
      return { text: `${percent(share)} served`, met: share >= least / 100 };
    },
  };
}

export const NO_REFUSALS: Target = {
  text: 'No refusals',
  judge({ results }) {
    const refused = countOf(results, 'refused');
    return {
      text: `${figure(refused)} refused, ${percent(servedShare(results))} served`,
      met: refused === 0,
    };
  },
};

/** The load falls when the first stage ends. */
export const RECOVERS: Target = {
  text: 'No refusals after 2 s',
  judge({ scenario, results }) {
    const fallMs = scenario.stages[0]!.durationMs;
    const lastMs = results
      .filter(({ outcome }) => outcome === 'refused')
      .reduce((last, { atMs, latencyMs }) => Math.max(last, atMs + latencyMs - fallMs), 0);
    const refusals = lastMs === 0 ? 'no refusals' : `last refusal after ${figure(lastMs / 1000, 2)} s`;
    const share = servedShare(dueBetween(results, fallMs + RECOVERY_MS));
    return { text: `${refusals}, ${percent(share)} served after 2 s`, met: lastMs <= RECOVERY_MS };
  },
};
