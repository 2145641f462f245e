import { type OverloadState, sumOverload } from '../overload-state';
import type { Snapshot } from './figures/types';

export interface OverloadSummary {
  /** The sum over the reporting processes that have the option. There is none if no such process is reporting. */
  readonly now: OverloadState | undefined;
  /** How many of them there are, how many are overloaded, and how many have a concurrency limit in force. */
  readonly processes: Readonly<Record<'all' | 'overloaded' | 'limited', number>>;
  /** In the snapshot's period. The highest priority comes first. */
  readonly shed: Readonly<Record<'high' | 'normal' | 'low', number>>;
  readonly shedTotal: number;
}

/** Gives nothing if no process has the `overload` option and nothing was shed in the period. */
export function summarizeOverload({ coverage, traffic }: Snapshot): OverloadSummary | undefined {
  const states = coverage.processes.flatMap(({ overload }) => overload ?? []);
  const { shedHigh: high, shedNormal: normal, shedLow: low } = traffic.totals;
  const shedTotal = high + normal + low;
  if (states.length === 0 && shedTotal === 0) return undefined;
  return {
    now: sumOverload(states),
    processes: {
      all: states.length,
      overloaded: states.filter(({ overloaded }) => overloaded).length,
      limited: states.filter(({ limit }) => limit > 0).length,
    },
    shed: { high, normal, low },
    shedTotal,
  };
}
