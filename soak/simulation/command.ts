import { availableParallelism } from 'node:os';
import { reportOf, simulate } from './simulate';

const SEEDS_PER_JOB = 5000;

export async function traceSeed(seed: number): Promise<boolean> {
  const job = { first: seed, seeds: 1, traces: true };
  const summary = await simulate(job);
  console.log(reportOf(job, summary));
  return summary.problems.length === 0;
}

/** Shares the seeds among the cores, and starts no further job after a failure. */
export async function runSeeds(first: number, seeds: number): Promise<boolean> {
  console.log(`Simulating ${seeds} seeds from ${first}.`);
  let [started, passed] = [0, true];
  const work = async (): Promise<void> => {
    while (passed && started < seeds) {
      const job = { first: first + started, seeds: Math.min(SEEDS_PER_JOB, seeds - started) };
      started += job.seeds;
      const summary = await simulate(job);
      if (passed) console.log(reportOf(job, summary));
      if (summary.problems.length > 0) passed = false;
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return passed;
}
