import type { Charge, ChargeResult, ChargeRef, StoreContract, Timeout } from 'rate-limiter-core';
import { UNLIMITED } from 'rate-limiter-core/algorithms';
import { markerCharge, markerRule } from 'rate-limiter-core/kernel';
import { platform } from 'rate-limiter-core/platform';

/** It goes through the store's breaker, so a frozen server is not sent ever more calls. */
export async function peekAt(
  store: StoreContract,
  charge: Charge,
  timeout: Timeout,
): Promise<ChargeResult | undefined> {
  return (await store.decide([{ ...charge, cost: 0 }], 'peek', timeout))[0];
}

/**
 * A charge or a refund that the store missed. It is decided together with a marker of its own, so the store takes it
 * once however often it is sent.
 */
export class WriteBack {
  /** The key's own time before the first try. After the clock has stepped back, it is ahead of the marker's. */
  keyTimeMs = 0;
  private readonly charges: [marker: Charge, change: Charge];

  /** After `endMs` its window is over. `refundOf` makes it a refund of the charge that got this reference. */
  constructor(
    readonly charge: Charge,
    amount: number,
    readonly endMs: number,
    nowMs: number,
    refundOf?: ChargeRef,
  ) {
    const { rule, key } = charge;
    // The marker has the same key, which puts both in one slot of a Cluster.
    const marker = markerCharge(
      markerRule(rule, `written ${platform.randomText(12, 'base64url')}`),
      key,
      endMs - nowMs,
    );
    // The marker tells whether it has run, so the store need not keep its reply as well.
    const change = {
      ...charge,
      rule: { ...rule, ignoresBlocks: true, reconcilesFromMs: Infinity },
      cost: amount,
      capacity: UNLIMITED,
    };
    this.charges = [
      marker,
      { ...change, writeBack: { refundOf }, ...(refundOf && { refundOf: refundOf.chargedAt }) },
    ];
  }

  /** Answers the key's state once the store has the change, and nothing if it must be sent again. */
  async send(store: StoreContract, timeout: Timeout): Promise<ChargeResult | undefined> {
    const [marker, result] = await store.decide(this.charges, 'attempt', timeout);
    // An earlier try went through, and a refund must quote the time of that one. Its marker's window opened then.
    if (result !== undefined && marker?.allowed === false)
      result.chargedAt = Math.max(
        this.keyTimeMs,
        marker.decidedAt + marker.resetAfterMs - this.charges[0].windowMs,
      );
    return result;
  }

  /** For when the store has the change. If this fails, the marker only stays until it expires. */
  async deleteMarker(store: StoreContract, timeout: Timeout): Promise<void> {
    const reset = { action: 'reset', charge: this.charges[0], amount: 0 } as const;
    await Promise.allSettled([store.amend([reset], timeout)]);
  }
}
