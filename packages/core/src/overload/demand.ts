import { type Claim, PRIORITIES } from './priority';

/** The counts cover the latest one to two times this many requests, which also bounds their keys. */
const REQUESTS_PER_GENERATION = 256;
const HEAVIER_BY = 4;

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

  add({ key, priority }: Claim): void {
    if (this.current.total === REQUESTS_PER_GENERATION)
      [this.previous, this.current] = [this.current, new Generation()];
    const { counts, heaviest } = this.current;
    const rank = PRIORITIES.indexOf(priority);
    const count = (counts.get(`${rank}${key}`) ?? 0) + 1;
    counts.set(`${rank}${key}`, count);
    heaviest[rank] = Math.max(heaviest[rank]!, count);
    this.current.total++;
  }

  /** Whether others should be refused first, because they have a lower priority or send far more. */
  isLight({ key, priority }: Claim): boolean {
    const { current, previous } = this;
    const rank = PRIORITIES.indexOf(priority);
    const heaviest = (at: number): number => current.heaviest[at]! + previous.heaviest[at]!;
    if (PRIORITIES.some((_, lower) => lower > rank && heaviest(lower) > 0)) return true;
    const own = (current.counts.get(`${rank}${key}`) ?? 0) + (previous.counts.get(`${rank}${key}`) ?? 0);
    return Math.max(1, own) * HEAVIER_BY <= heaviest(rank);
  }
}
