import { type Timeout, toError, totalMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import {
  Batch,
  type BatchReply,
  type NodeContext,
  RemoteNode,
  type StoreCall,
  WaitClock,
} from 'rate-limiter-store';
import { NotRunError, type ObjectClient } from './client';
import type { PlainCall } from './protocol';

/** More than two of Cloudflare's clocks differ by. */
const SKEW_MS = 60_000;

/** A call here ends on a timer of its own, so all the time that passes is waiting. */
class ElapsedClock extends WaitClock {
  override read(): number {
    return platform.clock.nowMs();
  }
}

function plain(call: StoreCall): PlainCall {
  const { atMs } = call;
  if ('charges' in call) return { charges: call.charges, mode: call.mode, atMs };
  const { amendment } = call;
  if (!('ref' in amendment)) return { amendment, atMs };
  const { chargedAt, soft } = amendment.ref;
  return { amendment: { ...amendment, ref: { chargedAt, soft } }, atMs };
}

/** One shard. It has its own breaker, so its failure is an outage for its keys only. */
export class ObjectNode extends RemoteNode {
  constructor(
    readonly client: ObjectClient,
    context: NodeContext,
  ) {
    super({ ...context, waitClock: new ElapsedClock() });
  }

  send(batches: readonly Batch[]): void {
    for (const batch of batches) void this.run(batch);
  }

  protected probe(timeout: Timeout): Promise<void> {
    return this.run(new Batch(0, timeout));
  }

  private async run(batch: Batch): Promise<void> {
    const { client } = this;
    const { timeout } = batch;
    const calls = batch.calls.map(plain);
    const batchId = batch.recallable ? platform.randomText(9, 'base64url') : undefined;
    const [sentMs, untilMs] = [platform.clock.nowMs(), client.deadlineOf(timeout)];
    let answer;
    try {
      answer = await client.call('run', { calls, batchId }, timeout, untilMs);
    } catch (error) {
      const fromMs = untilMs - totalMsOf(timeout) - SKEW_MS;
      const recall = async (id: string): Promise<BatchReply | undefined> =>
        (await client.call('recall', { calls, batchId: id, fromMs, untilMs }, timeout)).reply.ran;
      const findReply = batchId === undefined ? undefined : recall.bind(undefined, batchId);
      return this.fail({ batch, mayHaveRun: !(error instanceof NotRunError), findReply }, toError(error));
    }
    const { reply, nowMs } = answer;
    this.health.answered(platform.clock.nowMs() - sentMs);
    if (reply.repaired) this.health.repaired('A row of a Durable Object');
    // The breaker would judge the wait by the timeout's silence, which does not apply here.
    this.answer({ batch }, { nowMs, results: reply.results }, 0, reply.wrote);
  }
}
