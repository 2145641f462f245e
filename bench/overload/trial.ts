import { equalClients, type Stage } from '../../examples/overload/load/arrivals';
import type { Load, Result } from '../../examples/overload/load/open-loop';
import { dueBetween } from '../../examples/overload/load/tally';
import type { Handler, Protection } from '../contenders/overload';
import { ProbeProcess } from '../harness/process';
import { withService } from './service';
import { SEED } from './settings';

export const WARM_UP_MS = 1000;
export const DEADLINE_MS = 500;
const WARM_UP_LOAD = 0.25;

export interface Scenario {
  handler: Handler;
  /** The measured capacity, in requests a second. */
  capacity: number;
  stages: Stage[];
  deadlineMs?: number;
  newConnections?: boolean;
  prioritised?: boolean;
}

export interface Trial {
  scenario: Scenario;
  protection: Protection;
  durationMs: number;
  /** Every request of the stages. Their times count from the end of the warm-up. */
  results: Result[];
}

export async function runTrial(scenario: Scenario, protection: Protection): Promise<Trial> {
  const { handler, capacity, stages, deadlineMs = DEADLINE_MS, prioritised } = scenario;
  const warmUpMs = Math.max(WARM_UP_MS, 1.5 * handler.workMs);
  const durationMs = stages.reduce((sum, stage) => sum + stage.durationMs, 0);
  const load: Load = {
    stages: [
      { durationMs: warmUpMs, clients: equalClients(9, WARM_UP_LOAD * capacity) },
      ...stages,
      // The load goes on uncounted, or the last requests would have the server to themselves.
      { ...stages.at(-1)!, durationMs: DEADLINE_MS },
    ],
    seed: SEED,
    keepAlive: !scenario.newConnections,
    deadlineMs,
  };
  const all = await withService({ handler, protection, prioritised }, (port) => generate(port, load));
  const shifted = all.map((result) => ({ ...result, atMs: result.atMs - warmUpMs }));
  return { scenario, protection, durationMs, results: dueBetween(shifted, 0, durationMs) };
}

/** Leaves out answers that came after the run's time, so that working off a queue cannot exceed the capacity. */
export function goodPerSecond({ scenario, durationMs, results }: Trial): number {
  const endMs = durationMs + scenario.handler.workMs;
  const good = results.filter(
    ({ outcome, atMs, latencyMs }) => outcome === 'good' && atMs + latencyMs <= endMs,
  );
  return (good.length * 1000) / durationMs;
}

async function generate(port: number, load: Load): Promise<Result[]> {
  const generator = new ProbeProcess<Result[]>('overload-load', { port, load });
  try {
    await generator.ready;
    return await generator.turn();
  } finally {
    await generator.stop();
  }
}
