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
  total = 0;
}

/** Who has lately sent the requests that had to wait. */
export class Demand {
  private current = new Generation();
  private previous = new Generation();

  add(claim: Claim): void {
    if (this.current.total === REQUESTS_PER_GENERATION)
      [this.previous, this.current] = [this.current, new Generation()];
    const { counts, heaviest } = this.current;
    const rank = PRIORITIES.indexOf(claim.priority);
    const count = (counts.get(idOf(claim)) ?? 0) + 1;
    counts.set(idOf(claim), count);
    heaviest[rank] = Math.max(heaviest[rank]!, count);
    this.current.total++;
  }

  /** Whether others should be refused first, because they have a lower priority or send far more. */
  isLight(claim: Claim): boolean {
    const rank = PRIORITIES.indexOf(claim.priority);
    return this.sendsLittle(claim) || PRIORITIES.some((_, lower) => lower > rank && this.heaviest(lower) > 0);
  }

  /** Whether `other` should be served first, for the same reasons. */
  yieldsTo(claim: Claim, other: Claim): boolean {
    const lead = PRIORITIES.indexOf(claim.priority) - PRIORITIES.indexOf(other.priority);
    return lead === 0 ? this.sendsLittle(other) && !this.sendsLittle(claim) : lead > 0;
  }

  private sendsLittle(claim: Claim): boolean {
    const id = idOf(claim);
    const count = (this.current.counts.get(id) ?? 0) + (this.previous.counts.get(id) ?? 0);
    return Math.max(1, count) * HEAVIER_BY <= this.heaviest(PRIORITIES.indexOf(claim.priority));
  }

  private heaviest(rank: number): number {
    return this.current.heaviest[rank]! + this.previous.heaviest[rank]!;
  }
}
