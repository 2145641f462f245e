import { LinkedSet } from 'rate-limiter-core';

/** A priority's position here is its rank, so the lowest rank goes first. */
export const PRIORITIES = ['high', 'normal', 'low'] as const;
export const NORMAL_RANK: number = PRIORITIES.indexOf('normal');

export interface Ranked {
  readonly rank: number;
}

/** In order of rank, and then of arrival. Every step takes constant time. */
export class RankedSet<T extends Ranked> {
  private readonly ranks: (LinkedSet<T> | undefined)[] = [];

  get first(): T | undefined {
    return this.ranks.find((peers) => peers?.first !== undefined)?.first;
  }

  get size(): number {
    return this.ranks.reduce((size, peers) => size + (peers?.size ?? 0), 0);
  }

  /** Whether it is the first of its rank. */
  leads(item: T): boolean {
    return this.ranks[item.rank]?.first === item;
  }

  /** The next of the same rank. */
  after(item: T): T | undefined {
    return this.ranks[item.rank]?.after(item);
  }

  add(item: T): void {
    (this.ranks[item.rank] ??= new LinkedSet()).add(item);
  }

  delete(item: T): void {
    this.ranks[item.rank]?.delete(item);
  }
}
