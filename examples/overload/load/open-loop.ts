import { setTimeout as sleep } from 'node:timers/promises';
import { scheduleArrivals, type Stage } from './arrivals';
import type { Answer } from './connection';
import { ClientProxy } from './proxy';

export interface Load {
  stages: Stage[];
  seed: number;
  keepAlive: boolean;
  /** A good answer is a 200 within this time. A client gives up and closes its connection after twice as long. */
  deadlineMs: number;
}

export interface Result {
  group: string;
  /** When the request was due, from the start of the load. */
  atMs: number;
  /** It counts from when the request was due, so that a slow generator cannot flatter the server. */
  latencyMs: number;
  /** How far behind its schedule the generator sent it. */
  lagMs: number;
  outcome: 'good' | 'refused' | 'late' | 'failed';
}

/** Sends each request when it is due, whether or not earlier ones were answered, as independent users do. */
export async function sendLoad(port: number, load: Load, onResult: (result: Result) => void): Promise<void> {
  const { deadlineMs } = load;
  const arrivals = scheduleArrivals(load.stages, load.seed);
  const proxy = new ClientProxy(port, load.keepAlive);
  const startMs = performance.now();
  const elapsedMs = (): number => performance.now() - startMs;
  let unanswered = arrivals.length;
  for (const { atMs, client } of arrivals) {
    while (elapsedMs() < atMs) await sleep(Math.ceil(atMs - elapsedMs()));
    const lagMs = elapsedMs() - atMs;
    proxy.send(client, 2 * deadlineMs, (answer) => {
      const latencyMs = elapsedMs() - atMs;
      unanswered--;
      const outcome = outcomeOf(answer, latencyMs <= deadlineMs);
      onResult({ group: client.group, atMs, latencyMs, lagMs, outcome });
    });
  }
  while (unanswered > 0) await sleep(10);
  proxy.close();
}

function outcomeOf(answer: Answer, inTime: boolean): Result['outcome'] {
  if (answer === 200) return inTime ? 'good' : 'late';
  if (answer === 503) return 'refused';
  return answer === 'gave up' ? 'late' : 'failed';
}
