import type { Charge, Target } from 'rate-limiter-core';
import { boundariesAround, SLICES_PER_WINDOW } from 'rate-limiter-core/algorithms';
import { platform } from 'rate-limiter-core/platform';

/** Something that happened in this region, to be repeated in the others. */
export interface Update {
  readonly action:
    | 'replicate'
    | 'refund'
    | 'refundFrom'
    | 'forgive'
    | 'confirm'
    | 'block'
    | 'blockOnce'
    | 'extendBlock'
    | 'reset';
  readonly charge: Charge | Target;
  /** Units. A block lasts until `endMs` instead. */
  readonly amount: number;
  /** Whether it concerns the overdraft. */
  readonly soft: boolean;
  /** When it no longer matters. */
  readonly endMs: number;
  /** By this region's Redis: when its fixed window opened, or for `refundFrom` when the charge was made. */
  readonly atMs?: number | undefined;
}

const LONGEST_LIFE_MS = 400 * 86_400_000;

/** Update of one kind and key, summed, on its way to one region. */
export class MergedUpdate {
  readonly sinceMs = platform.clock.nowMs();
  amount: number;
  endMs: number;
  /** How many pieces of news it holds. */
  pieces = 1;
  /** It has been sent, so a retry must find it unchanged. */
  sealed = false;
  /** The other region's time of the charge, which a refund must quote. */
  landedAt: number | undefined;

  /** `credited` is the merged update whose charge a refund returns. */
  constructor(
    readonly update: Update,
    readonly credited: MergedUpdate | undefined,
  ) {
    this.amount = update.amount;
    this.endMs = update.endMs;
  }

  /** Only news that ends at about the same time is summed, so that little of it outlives its window. */
  absorb(update: Update, credited: MergedUpdate | undefined, intervalMs: number): boolean {
    const own = this.update;
    if (own.action !== update.action || own.soft !== update.soft || this.credited !== credited) return false;
    if (!('windowMs' in own.charge && 'windowMs' in update.charge)) return false;
    const { rule, limit, windowMs } = update.charge;
    if (own.charge.rule !== rule || own.charge.limit !== limit || own.charge.windowMs !== windowMs)
      return false;
    const sliceMs = Math.max(windowMs / SLICES_PER_WINDOW, Math.min(intervalMs * 2, windowMs / 2));
    if (Math.abs(update.endMs - own.endMs) > sliceMs) return false;
    this.amount += update.amount;
    this.endMs = Math.max(this.endMs, update.endMs);
    this.pieces++;
    return true;
  }
}

/** For how long `amount`, charged at `epochMs`, counts. */
export function lifeMs(charge: Charge, amount: number, soft: boolean, epochMs: number): number {
  const { rule, windowMs, calendar } = charge;
  if (soft) return rule.overdraft!.windowMs;
  if (calendar) return boundariesAround(calendar, epochMs).find((start) => start > epochMs)! - epochMs;
  if (charge.aligned) return windowMs - (epochMs % windowMs);
  if (!rule.traits.refills || charge.limit === 0) return windowMs;
  const refills = Math.max(charge.limit, charge.capacity, amount) / charge.limit;
  return Math.min(windowMs * refills, LONGEST_LIFE_MS);
}
