import {
  after,
  type Amendment,
  type Charge,
  type ChargeResult,
  type MaybePromise,
  type Mode,
  type Notify,
  type Target,
} from 'rate-limiter-core';
import { Blocks, MemoryStore } from 'rate-limiter-core/memory';
import { KnownUsage } from './known-usage';

const MOST_KNOWN_BLOCKS = 100_000;

/** Charges that the fallback decided, each with its result. */
export interface LocalAnswer {
  readonly charges: readonly Charge[];
  readonly results: readonly ChargeResult[];
}

function blockedResult(blockedMs: number): ChargeResult {
  const waits = { retryAfterMs: blockedMs, resetAfterMs: blockedMs, refillAfterMs: blockedMs, blockedMs };
  return {
    allowed: false,
    soft: false,
    used: 0,
    remaining: 0,
    delayMs: 0,
    decidedAt: 0,
    chargedAt: 0,
    ...waits,
  };
}

/** Limits in this process's memory while a remote store is out, from the usage and the blocks that it last showed. */
export class Fallback {
  readonly memory: MemoryStore;
  readonly close: () => void;
  private readonly knownUsage: KnownUsage;
  private readonly knownBlocks = new Blocks(MOST_KNOWN_BLOCKS, () => undefined);

  constructor(clock: (() => number) | undefined, notify: Notify) {
    this.memory = new MemoryStore(undefined, clock);
    this.knownUsage = new KnownUsage(this.memory);
    this.close = this.memory.open(notify);
  }

  /** Remembers a result of the store's. `admitted` is true if no rule refused the request. */
  noteResult(charge: Charge, result: ChargeResult, admitted: boolean, mode: Mode): void {
    if (mode !== 'peek') this.noteBlock(charge, result.blockedMs);
    this.knownUsage.note(charge, result, admitted, mode);
  }

  /** Call it before the amendment is sent, so that it holds in this process even if the store cannot be told. */
  noteSent(amendment: Amendment): void {
    const { action, charge, amount } = amendment;
    if (action === 'block') {
      const keptMs = amendment.keepsLonger ? this.knownBlocks.leftMs(charge, this.memory.now()) : 0;
      this.noteBlock(charge, Math.max(amount, keptMs));
    }
    if (action === 'reset') this.noteBlock(charge, 0);
    this.knownUsage.amend(amendment);
  }

  /** Remembers the store's answer to an amendment. */
  noteAmended({ action, charge }: Amendment, blockedMs: number): void {
    this.noteBlock(charge, blockedMs);
    if (action === 'confirm' && charge.rule.lockoutsMs && blockedMs > 0) this.knownUsage.forget(charge);
  }

  /** Unless one of `own` is blocked, it decides what `withStandIns` gives, which may hold charges of `fallbackRules`. */
  decide(
    own: readonly Charge[],
    withStandIns: () => MaybePromise<readonly Charge[]>,
    mode: Mode,
  ): MaybePromise<LocalAnswer> {
    const now = this.memory.now();
    const blockedMs = (charge: Charge): number => this.knownBlocks.leftMs(charge, now);
    const blocked = own.filter((charge) => !charge.rule.shadow && blockedMs(charge) > 0);
    if (blocked.length > 0)
      return { charges: blocked, results: blocked.map((charge) => blockedResult(blockedMs(charge))) };
    return after(withStandIns(), (charges) => {
      for (const charge of charges) this.knownUsage.load(charge, !own.includes(charge));
      return { charges, results: this.memory.decide(charges, mode) };
    });
  }

  /** The key's usage as far as this process knows. */
  usedOf(charge: Charge): number {
    this.knownUsage.load(charge, false);
    return this.memory.decideAt({ ...charge, cost: 0 }, 'peek', this.memory.now()).used;
  }

  /** The result of a charge that is admitted now without being counted. */
  admission(): ChargeResult {
    const now = this.memory.now();
    return { ...blockedResult(0), allowed: true, decidedAt: now, chargedAt: now };
  }

  forgetAll(): void {
    this.knownUsage.forgetAll();
    this.knownBlocks.clear();
    this.memory.clear();
  }

  private noteBlock(target: Target, blockedMs: number): void {
    if (blockedMs > 0) this.knownBlocks.start(target, blockedMs, this.memory.now());
    else if (this.knownBlocks.size > 0) this.knownBlocks.lift(target);
  }
}
