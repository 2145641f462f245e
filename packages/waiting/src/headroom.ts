import { type Charge, counterOf } from 'rate-limiter-core';
import { type Outcome, takesTurn } from 'rate-limiter-core/kernel';

interface Room {
  used: number;
  /** Units that can still join a leaky bucket's queue within its `maxWait`. */
  withinMaxWait: number;
  lastCost: number;
}

/** What the last admitted decision left free, which tells how many waiters can ask the store together. */
export class Headroom {
  private readonly rooms = new Map<string, Room>();

  constructor(last: Outcome | undefined) {
    last?.results.forEach((_, i) => {
      const { remaining, resetAfterMs } = last.chargeResults[i]!;
      const charge = last.charges[i]!;
      const { rule, capacity, limit, windowMs } = charge;
      this.rooms.set(counterOf(charge), {
        used: capacity - remaining,
        withinMaxWait: takesTurn(charge) ? ((rule.maxWaitMs - resetAfterMs) * limit) / windowMs : Infinity,
        lastCost: 0,
      });
    });
  }

  /** Counts the charges in, and answers whether they are expected to fit. */
  take(charges: readonly Charge[]): boolean {
    return charges.every((charge) => {
      const { rule, cost, capacity } = charge;
      if (rule.shadow) return true;
      const room = this.rooms.get(counterOf(charge));
      if (room === undefined || room.withinMaxWait < 0) return false;
      // A smaller cost could be admitted where the one before it is refused, and its turn could not be refunded.
      const nearLimit = (room.used + cost) * 2 > capacity || room.used > room.withinMaxWait;
      if (nearLimit && takesTurn(charge) && cost < room.lastCost) return false;
      room.lastCost = cost;
      room.withinMaxWait -= cost;
      return (room.used += cost) <= capacity;
    });
  }
}
