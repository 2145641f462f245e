import { type Claim, PRIORITIES } from './priority';

/** The counts cover the latest one to two times this many requests, which also bounds their keys. */
const REQUESTS_PER_GENERATION = 256;
const HEAVIER_BY = 4;

function idOf({ key, priority }: Claim): string {
  return `${priority} ${key}`;
}

class Generation {
  readonly counts = new Map<string, number>();
  /** By priority, the most requests of one client. */
  readonly heaviest = PRIORITIES.map(() => 0);
  /** By priority, the requests of all clients. */
  readonly totals = PRIORITIES.map(() => 0);
  total = 0;
  firstMs = Infinity;
  lastMs = 0;
}

/** Who has lately sent the requests that had to wait. */
export class Demand {
  private current = new Generation();
  private previous = new Generation();

  add(claim: Claim & { readonly sinceMs: number }): void {
    if (this.current.total === REQUESTS_PER_GENERATION)
      [this.previous, this.current] = [this.current, new Generation()];
    const { counts, heaviest, totals } = this.current;
    const rank = PRIORITIES.indexOf(claim.priority);
    const count = (counts.get(idOf(claim)) ?? 0) + 1;
    counts.set(idOf(claim), count);
    heaviest[rank] = Math.max(heaviest[rank]!, count);
    totals[rank]!++;
    this.current.total++;
    this.current.firstMs = Math.min(this.current.firstMs, claim.sinceMs);
    this.current.lastMs = claim.sinceMs;
  }

  /** Whether others should be refused first, because they have a lower priority or send far more. */
  isLight(claim: Claim, capacity: number): boolean {
    return this.sendsLittle(claim) || this.priorityFits(PRIORITIES.indexOf(claim.priority), capacity);
  }

  /** Whether the capacity, in requests per millisecond, is enough for this priority and those above it. */
  private priorityFits(rank: number, capacity: number): boolean {
    const { current, previous } = this;
    let requests = 0;
    for (let each = 0; each <= rank; each++) requests += current.totals[each]! + previous.totals[each]!;
    const elapsedMs = current.lastMs - Math.min(current.firstMs, previous.firstMs);
    return requests < Math.min(current.total + previous.total, capacity * elapsedMs);
  }

  private sendsLittle(claim: Claim): boolean {
    const id = idOf(claim);
    const count = (this.current.counts.get(id) ?? 0) + (this.previous.counts.get(id) ?? 0);
    const most = this.heaviest(PRIORITIES.indexOf(claim.priority));
    // Among many equal clients, one sends four times as much as another by chance.
    return (
      Math.max(1, count) * HEAVIER_BY <= most && most * HEAVIER_BY >= this.current.total + this.previous.total
    );
  }

  private heaviest(rank: number): number {
    return this.current.heaviest[rank]! + this.previous.heaviest[rank]!;
  }
}
