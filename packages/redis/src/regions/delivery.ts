import type { Amendment } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { type AmendCall, Batch, type CallFailure } from 'rate-limiter-store';
import type { Change } from '../batch';
import type { RedisContext } from '../context';
import { isBlockStep } from '../protocol';
import { FORGET_SCRIPT } from '../scripts';
import type { MergedUpdate } from './update';

/** Room for a first call's three round trips to the far side of the world. */
const TIMEOUT_MS = 2000;
/** A copy that comes later than this is past its deadline. */
const COPY_LIFE_MS = TIMEOUT_MS * 4;

function changeOf({ update, amount, endMs, credited }: MergedUpdate, nowMs: number): Change {
  const { action, charge, soft, atMs = 0 } = update;
  const chargedAt = credited === undefined ? atMs : credited.landedAt;
  if (endMs <= nowMs || chargedAt === undefined) return { action: 'skip', charge, amount: 0 };
  return {
    action,
    charge,
    amount: isBlockStep(action) ? Math.ceil(endMs - nowMs) : amount,
    ref: { chargedAt, soft },
  };
}

/**
 * Merged updates for one hash slot, sent until the region confirms them. Every try has the same name and the same number of steps,
 * so a Redis that has run one answers the others from its kept reply.
 */
export class Delivery {
  readonly updates: MergedUpdate[] = [];
  /** The Redis key of each merged update. */
  readonly keys: string[] = [];
  private readonly name = platform.randomText(12, 'base64url');

  constructor(readonly hashSlot: number) {}

  add(key: string, merged: MergedUpdate): void {
    merged.sealed = true;
    this.updates.push(merged);
    this.keys.push(key);
  }

  get endMs(): number {
    return Math.max(...this.updates.map(({ endMs }) => endMs));
  }

  /** New deliveries for the same merged updates, one for each hash slot. Only for a delivery that is known not to have run. */
  split(hashSlotOf: (key: string) => number): Delivery[] {
    const parts = new Map<number, Delivery>();
    this.keys.forEach((key, i) => {
      const hashSlot = hashSlotOf(key);
      if (!parts.has(hashSlot)) parts.set(hashSlot, new Delivery(hashSlot));
      parts.get(hashSlot)!.add(key, this.updates[i]!);
    });
    return [...parts.values()];
  }

  /** One try, for the caller to send. If it succeeds, `done` gets the merged updates that came too late. */
  attempt(remote: RedisContext, nowMs: number, done: (outcome: MergedUpdate[] | CallFailure) => void): Batch {
    const keepMs = Math.ceil(this.endMs - nowMs) + COPY_LIFE_MS;
    const batch = new Batch(this.hashSlot, TIMEOUT_MS, { name: this.name, keepMs });
    const atMs = remote.now();
    const missed: MergedUpdate[] = [];
    this.updates.forEach((merged, i) => {
      const onOutcome: AmendCall['done'] = (outcome) => {
        const failed = 'error' in outcome;
        if (!failed && outcome.chargedAt < 0) missed.push(merged);
        else if (!failed) merged.landedAt = outcome.chargedAt;
        if (i < this.updates.length - 1) return;
        if (!failed) this.forgetReply(remote);
        done(failed ? outcome : missed);
      };
      // Only a Redis node gets this batch, and it takes any `Change` for an amendment.
      const amendment = changeOf(merged, nowMs) as Amendment;
      batch.add({ amendment, keys: [this.keys[i]!], atMs, done: onOutcome });
    });
    return batch;
  }

  /** If this is lost, the reply only stays longer. */
  private forgetReply({ connection, layout }: RedisContext): void {
    const call = { keys: [layout.callKey(this.keys[0]!, this.name)], args: [`${COPY_LIFE_MS}`] };
    connection.client.run(FORGET_SCRIPT, call).catch(() => undefined);
  }
}
