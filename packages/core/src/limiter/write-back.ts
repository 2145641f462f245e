import { randomBytes } from 'node:crypto';
import { UNLIMITED } from '../algorithms/algorithm';
import type { Charge, ChargeResult, StoreContract } from '../store';
import { markerCharge, markerRule } from './marker';

/**
 * A charge or a refund that the store missed. It is decided together with a marker of its own, so the store takes it
 * once however often it is sent.
 */
export class WriteBack {
  private readonly charges: [marker: Charge, change: Charge];

  /** After `endMs` its window is over. `refundOf` makes it a refund of the charge that was stored at that time. */
  constructor(
    readonly charge: Charge,
    readonly amount: number,
    readonly endMs: number,
    nowMs: number,
    readonly refundOf?: number,
  ) {
    const { rule, key } = charge;
    // The marker has the same key, which puts both in one slot of a Cluster.
    const marker = markerCharge(
      markerRule(rule, `written ${randomBytes(12).toString('base64url')}`),
      key,
      endMs - nowMs,
    );
    const change = { ...charge, rule: { ...rule, ignoresBlocks: true }, cost: amount, capacity: UNLIMITED };
    this.charges = [marker, refundOf === undefined ? change : { ...change, refundOf }];
  }

  /** Answers the key's state once the store has the change, and nothing if it must be sent again. */
  async send(store: StoreContract, timeoutMs: number): Promise<ChargeResult | undefined> {
    return (await store.decide(this.charges, 'attempt', timeoutMs))[1];
  }

  /** For when the store has the change. If this fails, the marker only stays until it expires. */
  async deleteMarker(store: StoreContract, timeoutMs: number): Promise<void> {
    const reset = { action: 'reset', charge: this.charges[0], amount: 0 } as const;
    await Promise.allSettled([store.amend([reset], timeoutMs)]);
  }
}
