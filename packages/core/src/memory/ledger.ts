import { randomInt } from 'node:crypto';
import { ALGORITHMS } from '../algorithms';
import type { Algorithm } from '../algorithms/algorithm';
import { CONCURRENCY_HINT_MS } from '../algorithms/concurrency';
import type { Amendment, Charge, Counter, Mode, Verdict } from '../store';
import { Account } from './account';
import type { Blocks } from './blocks';
import { type Fingerprint, fingerprint } from './fingerprint';
import type { Records } from './records';
import { admitInPlace } from './shortcut';

/** A rule counts a key in up to three accounts; each has its own seed in the one table. */
interface Lanes {
  algorithm: Algorithm;
  main: Fingerprint;
  overdraft: Fingerprint;
  confirmed: Fingerprint;
}

interface Seat {
  readonly account: Account;
  counter: Counter;
  lanes: Lanes;
}

/** Drives the algorithms. Blocks, overdrafts and shadow rules live here, and in the Lua twin of this file. */
export class Ledger {
  private readonly secret: Fingerprint = { high: randomInt(2 ** 32) | 0, low: randomInt(2 ** 32) | 0 };
  private readonly lanes = new WeakMap<Counter, Lanes>();
  // Making an account costs more than deciding with it, so each position in a request keeps its own.
  private readonly seats: Seat[] = [];
  private readonly spare: Account;

  constructor(
    private readonly records: Records,
    private readonly blocks: Blocks,
  ) {
    this.spare = new Account(records);
  }

  decide(charges: readonly Charge[], mode: Mode, now: number): Verdict[] {
    const verdict = charges.length === 1 && mode !== 'peek' ? this.shortcut(charges[0]!, now) : undefined;
    return verdict === undefined ? this.decideAll(charges, mode, now) : [verdict];
  }

  private shortcut(charge: Charge, now: number): Verdict | undefined {
    if (charge.counter.algorithm !== 'sliding-window' || this.blocks.leftMs(charge, now) > 0)
      return undefined;
    const { account, lanes } = this.seatOf(charge.counter, 0);
    return admitInPlace(this.records.table, fingerprint(charge.key, lanes.main, account), charge, now);
  }

  private decideAll(charges: readonly Charge[], mode: Mode, now: number): Verdict[] {
    const verdicts = new Array<Verdict>(charges.length);
    let admitted = true;
    for (let i = 0; i < charges.length; i++) {
      const charge = charges[i]!;
      const verdict = (verdicts[i] = this.evaluate(charge, this.main(charge, now, i), mode, now));
      if (!verdict.allowed && !charge.counter.shadow) admitted = false;
    }
    for (let i = 0; i < charges.length; i++) {
      const charge = charges[i]!;
      const verdict = verdicts[i]!;
      const { account } = this.seats[i]!;
      let resetAfterMs = 0;
      if (admitted && verdict.allowed && charge.cost > 0) {
        if (mode === 'peek') {
          if (!verdict.soft) resetAfterMs = account.preview(charge.cost);
        } else {
          const payer = verdict.soft ? this.overdraft(charge, now) : account;
          payer.charge(charge.cost);
          const drainMs = payer.save();
          if (payer === account) resetAfterMs = drainMs;
          verdict.chargedAt = payer.now;
        }
      }
      if (!admitted) {
        verdict.delayMs = 0;
        verdict.soft = false;
      }
      verdict.remaining = verdict.blockedMs > 0 ? 0 : Math.max(0, charge.capacity - account.inUse);
      verdict.resetAfterMs = Math.max(verdict.blockedMs, resetAfterMs || account.drainMs(0));
    }
    return verdicts;
  }

  /** Answers how long the key is now blocked. */
  amend(amendment: Amendment, now: number): number {
    const { charge, amount } = amendment;
    switch (amendment.action) {
      case 'block':
        this.blocks.impose(charge, amount, now);
        break;
      case 'reset': {
        const { main, overdraft, confirmed } = this.lanesOf(charge.counter);
        for (const seed of [main, overdraft, confirmed])
          this.records.delete(fingerprint(charge.key, seed, { ...seed }));
        this.blocks.lift(charge);
        break;
      }
      case 'force':
      case 'renew': {
        const account = this.main(amendment.charge, now);
        account.charge(amount);
        account.save();
        break;
      }
      case 'giveBack': {
        const { soft, chargedAt } = amendment.verdict;
        const account = soft ? this.overdraft(amendment.charge, now) : this.main(amendment.charge, now);
        account.giveBack(amount, chargedAt);
        account.save();
        break;
      }
      case 'confirm':
        this.confirm(amendment.charge, amount, now);
    }
    return this.blocks.leftMs(charge, now);
  }

  private evaluate(charge: Charge, account: Account, mode: Mode, now: number): Verdict {
    const { counter, cost } = charge;
    let waitMs = account.waitMs(cost);
    let delayMs = 0;
    let soft = false;
    if (counter.algorithm === 'leaky-bucket') {
      delayMs = account.drainMs(0);
      waitMs = Math.max(waitMs, delayMs - counter.maxWaitMs);
    } else if (waitMs > 0 && counter.overdraft !== undefined && charge.capacity > 0) {
      const overdraft = this.overdraft(charge, now);
      waitMs = Math.min(waitMs, overdraft.waitMs(cost));
      soft = waitMs === 0;
      if (!soft && mode !== 'peek') this.records.pin(overdraft);
    } else if (counter.algorithm === 'concurrency' && waitMs !== Infinity) {
      waitMs = Math.min(waitMs, CONCURRENCY_HINT_MS);
    }

    let blockedMs = this.blocks.leftMs(charge, now);
    if (waitMs > 0 && blockedMs === 0 && counter.blockMs > 0 && !counter.confirms && mode !== 'attempt') {
      blockedMs = counter.blockMs;
      if (mode === 'consume') this.blocks.start(charge, blockedMs, now);
    }
    if (waitMs > 0 && mode !== 'peek') this.records.pin(account);

    const retryAfterMs = Math.max(waitMs, blockedMs);
    const allowed = retryAfterMs === 0;
    return {
      allowed,
      soft: allowed && soft,
      remaining: 0,
      retryAfterMs,
      resetAfterMs: 0,
      delayMs: allowed ? delayMs : 0,
      blockedMs,
      chargedAt: account.now,
    };
  }

  private confirm(charge: Charge, amount: number, now: number): void {
    const { algorithm, confirmed } = this.lanesOf(charge.counter);
    const account = this.spare.open(algorithm, charge, charge.key, confirmed, now);
    account.charge(amount);
    account.save();
    if (account.inUse >= charge.capacity && this.blocks.leftMs(charge, now) === 0) {
      this.blocks.start(charge, charge.counter.blockMs, now);
    }
  }

  private main(charge: Charge, now: number, position = 0): Account {
    const { account, lanes } = this.seatOf(charge.counter, position);
    return account.open(lanes.algorithm, charge, charge.key, lanes.main, now);
  }

  private seatOf(counter: Counter, position: number): Seat {
    const seat = (this.seats[position] ??= {
      account: new Account(this.records),
      counter,
      lanes: this.lanesOf(counter),
    });
    if (seat.counter !== counter) seat.lanes = this.lanesOf((seat.counter = counter));
    return seat;
  }

  private overdraft({ counter, key }: Charge, now: number): Account {
    return this.spare.open(
      ALGORITHMS['sliding-window'],
      counter.overdraft!,
      key,
      this.lanesOf(counter).overdraft,
      now,
    );
  }

  private lanesOf(counter: Counter): Lanes {
    let lanes = this.lanes.get(counter);
    if (lanes === undefined) {
      const seed = (lane: string): Fingerprint =>
        fingerprint(`${lane}\n${counter.algorithm}\n${counter.name}`, this.secret, { high: 0, low: 0 });
      const algorithm = ALGORITHMS[counter.algorithm];
      lanes = { algorithm, main: seed('main'), overdraft: seed('overdraft'), confirmed: seed('confirmed') };
      this.lanes.set(counter, lanes);
    }
    return lanes;
  }
}
