import { LinkedSet } from 'rate-limiter-core';
import { type Claim, PRIORITIES } from './priority';

/** The waiters of one priority. Clients take turns. */
class Level<Waiter extends Claim> {
  private readonly byKey = new Map<string, LinkedSet<Waiter>>();
  private readonly turns = new LinkedSet<LinkedSet<Waiter>>();
  /** The clients by how many waiters they have, so that the heaviest is found at once. */
  private readonly bySize = new Map<number, LinkedSet<LinkedSet<Waiter>>>();
  private largest = 0;

  get isEmpty(): boolean {
    return this.largest === 0;
  }

  add(waiter: Waiter): void {
    const client = this.byKey.get(waiter.key) ?? new LinkedSet<Waiter>();
    this.byKey.set(waiter.key, client);
    this.turns.add(client);
    client.add(waiter);
    this.refile(client, client.size - 1);
  }

  delete(waiter: Waiter): void {
    const client = this.byKey.get(waiter.key)!;
    client.delete(waiter);
    this.refile(client, client.size + 1);
    if (client.size > 0) return;
    this.byKey.delete(waiter.key);
    this.turns.delete(client);
  }

  /** The waiters of the client whose turn it is. That client then goes to the back. */
  nextClient(): LinkedSet<Waiter> {
    const client = this.turns.first!;
    this.turns.delete(client);
    this.turns.add(client);
    return client;
  }

  oldestOfHeaviest(): Waiter {
    return this.bySize.get(this.largest)!.first!.first!;
  }

  private refile(client: LinkedSet<Waiter>, oldSize: number): void {
    const { bySize } = this;
    const old = bySize.get(oldSize);
    old?.delete(client);
    if (old?.size === 0) bySize.delete(oldSize);
    if (client.size > 0) {
      const peers = bySize.get(client.size) ?? new LinkedSet<LinkedSet<Waiter>>();
      peers.add(client);
      bySize.set(client.size, peers);
    }
    // A size changes by one at a time.
    if (client.size > this.largest || !bySize.has(this.largest)) this.largest = client.size;
  }
}

/** Serves the highest priority first, and its clients in turn. Every step takes constant time. */
export class FairQueue<Waiter extends Claim> {
  private readonly levels = PRIORITIES.map(() => new Level<Waiter>());
  private readonly all = new LinkedSet<Waiter>();

  get size(): number {
    return this.all.size;
  }

  get oldest(): Waiter | undefined {
    return this.all.first;
  }

  add(waiter: Waiter): void {
    this.all.add(waiter);
    this.levelOf(waiter).add(waiter);
  }

  /** Answers whether it was waiting. */
  delete(waiter: Waiter): boolean {
    if (!this.all.has(waiter)) return false;
    this.all.delete(waiter);
    this.levelOf(waiter).delete(waiter);
    return true;
  }

  /** The queue must not be empty, here and in the other two ways to take. */
  takeOldest(): Waiter {
    return this.take(this.all.first!);
  }

  /** Takes from the client whose turn it is. */
  takeNext(takesNewest: (claim: Claim) => boolean): Waiter {
    const client = this.levels.find(({ isEmpty }) => !isEmpty)!.nextClient();
    return this.take(takesNewest(client.first!) ? client.last! : client.first!);
  }

  /** Takes from the heaviest client of the lowest priority. */
  takeLeastDeserving(): Waiter {
    return this.take(this.levels.findLast(({ isEmpty }) => !isEmpty)!.oldestOfHeaviest());
  }

  private take(waiter: Waiter): Waiter {
    this.delete(waiter);
    return waiter;
  }

  private levelOf({ priority }: Waiter): Level<Waiter> {
    return this.levels[PRIORITIES.indexOf(priority)]!;
  }
}
