import type { HitLog } from '../algorithms/hit-log';
import { slidingWindow } from '../algorithms/sliding-window';
import type { CounterRecord } from '../evaluator/storage';
import type { Charge, ChargeResult } from '../store';
import type { Blocks } from './blocks';
import type { TableCursor } from './cursor';

// Most requests are a known key, within its limits, under rules of the default algorithm. Passing the evaluator by makes
// a whole Fastify request a tenth quicker. test/stores/models.test.ts holds both ways to one model.

/** One record on its way through the shortcut. It is used again for each request. */
class Draft implements CounterRecord {
  expiresAt = NaN;
  since = NaN;
  stamp = NaN;
  oldest = NaN;
  used = 0;
  extra = 0;
  entries: HitLog | undefined = undefined;

  constructor(readonly cursor: TableCursor) {}
}

export class Shortcut {
  /** One for each position in a request. */
  private readonly drafts: Draft[] = [];

  constructor(
    private readonly createCursor: () => TableCursor,
    private readonly blocks: Blocks,
  ) {}

  /** Admits all of the charges if they plainly fit. Otherwise it changes nothing, and the evaluator must decide. */
  admit(charges: readonly Charge[], now: number): ChargeResult[] | undefined {
    const { drafts } = this;
    for (let i = 0; i < charges.length; i++)
      if (!this.fits(charges[i]!, (drafts[i] ??= new Draft(this.createCursor())), now)) return undefined;
    const results = new Array<ChargeResult>(charges.length);
    for (let i = 0; i < charges.length; i++) results[i] = commit(charges[i]!, drafts[i]!, now);
    return results;
  }

  private fits(charge: Charge, draft: Draft, now: number): boolean {
    const { rule, cost, capacity, windowMs } = charge;
    if (rule.traits.history !== 'slices' || cost === 0 || charge.refundOf !== undefined) return false;
    draft.stamp = NaN;
    draft.cursor.load(charge, 'main', draft, now);
    const isLive = draft.stamp <= now && draft.stamp + windowMs > now;
    return isLive && draft.used + cost <= capacity && this.blocks.leftMs(charge, now) === 0;
  }
}

function commit(charge: Charge, draft: Draft, now: number): ChargeResult {
  const { capacity, windowMs } = charge;
  slidingWindow.charge(draft, charge, charge.cost, now);
  const { used, extra, oldest } = draft;
  draft.expiresAt = now + windowMs;
  draft.cursor.save(draft, used / capacity, now);
  return {
    allowed: true,
    soft: false,
    used,
    remaining: capacity - used,
    retryAfterMs: 0,
    resetAfterMs: windowMs,
    refillAfterMs: (used > extra ? oldest : now) + windowMs - now,
    delayMs: 0,
    blockedMs: 0,
    decidedAt: now,
    chargedAt: now,
  };
}
