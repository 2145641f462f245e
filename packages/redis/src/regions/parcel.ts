import { performance } from 'node:perf_hooks';
import type { Charge, Target } from 'rate-limiter-core/internal';

/** Something that happened in this region, to be repeated in the others. */
export interface News {
  readonly action: 'carry' | 'giveBack' | 'confirm' | 'block' | 'blockOnce' | 'reset';
  readonly charge: Charge | Target;
  /** Units. A block lasts until `endMs` instead. */
  readonly amount: number;
  /** Whether it concerns the overdraft. */
  readonly soft: boolean;
  /** When it no longer matters. */
  readonly endMs: number;
  /** When its fixed window opened, by this region's Redis. */
  readonly openedAt?: number | undefined;
}

const SLICES_PER_WINDOW = 60;
const LONGEST_LIFE_MS = 400 * 86_400_000;

/** News of one kind and key, summed, on its way to one region. */
export class Parcel {
  readonly sinceMs = performance.now();
  amount: number;
  endMs: number;
  /** How many pieces of news it holds. */
  pieces = 1;
  /** It has been sent, so a retry must find it unchanged. */
  sealed = false;
  /** The other region's time of the charge, which a give-back must quote. */
  landedAt: number | undefined;

  /** `credited` is the parcel whose charge a give-back returns. */
  constructor(
    readonly news: News,
    readonly credited: Parcel | undefined,
  ) {
    this.amount = news.amount;
    this.endMs = news.endMs;
  }

  /** Only news that ends at about the same time is summed, so that little of it outlives its window. */
  absorb(news: News, credited: Parcel | undefined, intervalMs: number): boolean {
    const own = this.news;
    if (own.action !== news.action || own.soft !== news.soft || this.credited !== credited) return false;
    if (!('windowMs' in own.charge && 'windowMs' in news.charge)) return false;
    const { counter, limit, windowMs } = news.charge;
    if (own.charge.counter !== counter || own.charge.limit !== limit || own.charge.windowMs !== windowMs)
      return false;
    const sliceMs = Math.max(windowMs / SLICES_PER_WINDOW, Math.min(intervalMs * 2, windowMs / 2));
    if (Math.abs(news.endMs - own.endMs) > sliceMs) return false;
    this.amount += news.amount;
    this.endMs = Math.max(this.endMs, news.endMs);
    this.pieces++;
    return true;
  }
}

/** For how long `amount`, charged at `epochMs`, counts. */
export function lifeMs(charge: Charge, amount: number, soft: boolean, epochMs: number): number {
  const { counter, windowMs, calendar } = charge;
  if (soft) return counter.overdraft!.windowMs;
  if (calendar) return calendar.boundariesAround(epochMs).find((start) => start > epochMs)! - epochMs;
  if (charge.aligned) return windowMs - (epochMs % windowMs);
  if (counter.algorithm !== 'token-bucket' || charge.limit === 0) return windowMs;
  const refills = Math.max(charge.limit, charge.capacity, amount) / charge.limit;
  return Math.min(windowMs * refills, LONGEST_LIFE_MS);
}
