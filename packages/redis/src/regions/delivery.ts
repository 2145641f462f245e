import { randomBytes } from 'node:crypto';
import { Batch, type Change } from '../batch';
import { FORGET_SCRIPT } from '../scripts';
import type { RedisStore } from '../store';
import type { MergedUpdate } from './update';

/** Room for a first call's three round trips to the far side of the world. */
const TIMEOUT_MS = 2000;
/** A copy that comes later than this is past its deadline. */
const COPY_LIFE_MS = TIMEOUT_MS * 4;

function changeOf({ update, amount, endMs, credited }: MergedUpdate, nowMs: number): Change {
  const { action, charge, soft, openedAt = 0 } = update;
  const chargedAt = credited === undefined ? openedAt : credited.landedAt;
  if (endMs <= nowMs || chargedAt === undefined) return { action: 'skip', charge, amount: 0 };
  const blocks = action === 'block' || action === 'blockOnce';
  return { action, charge, amount: blocks ? Math.ceil(endMs - nowMs) : amount, receipt: { chargedAt, soft } };
}

/**
 * Merged updates for one slot, sent until the region confirms them. Every try has the same name and the same number of steps,
 * so a Redis that has run one answers the others from its kept reply.
 */
export class Delivery {
  readonly updates: MergedUpdate[] = [];
  /** The Redis key of each merged update. */
  readonly keys: string[] = [];
  private readonly name = randomBytes(12).toString('base64url');

  constructor(readonly slot: number) {}

  add(key: string, merged: MergedUpdate): void {
    merged.sealed = true;
    this.updates.push(merged);
    this.keys.push(key);
  }

  get endMs(): number {
    return Math.max(...this.updates.map(({ endMs }) => endMs));
  }

  /** New deliveries for the same merged updates, one for each slot. Only for a delivery that is known not to have run. */
  split(slotOf: (key: string) => number): Delivery[] {
    const parts = new Map<number, Delivery>();
    this.keys.forEach((key, i) => {
      const slot = slotOf(key);
      if (!parts.has(slot)) parts.set(slot, new Delivery(slot));
      parts.get(slot)!.add(key, this.updates[i]!);
    });
    return [...parts.values()];
  }

  /** One try, for the caller to send. `done` gets the merged updates that came too late, or nothing if the try failed. */
  attempt(remote: RedisStore, nowMs: number, done: (missed?: MergedUpdate[]) => void): Batch {
    const keepMs = Math.ceil(this.endMs - nowMs) + COPY_LIFE_MS;
    const batch = new Batch(this.slot, TIMEOUT_MS, { name: this.name, keepMs });
    const atMs = remote.now();
    const missed: MergedUpdate[] = [];
    this.updates.forEach((merged, i) =>
      batch.amend(changeOf(merged, nowMs), this.keys[i]!, atMs, (answer) => {
        const failed = typeof answer !== 'number';
        if (!failed && answer < 0) missed.push(merged);
        else if (!failed) merged.landedAt = answer;
        if (i < this.updates.length - 1) return;
        if (failed) return done();
        // If this is lost, the reply only stays longer.
        const call = { keys: [batch.keys[0]!], args: [`${COPY_LIFE_MS}`] };
        remote.connection.run(FORGET_SCRIPT, call).catch(() => undefined);
        done(missed);
      }),
    );
    return batch;
  }
}
