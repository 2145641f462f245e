import { fingerprint } from 'rate-limiter-core/memory';
import { Counted, HeavyHitters } from 'rate-limiter-report';
import type { Count, TopClients } from './report';

/** Fixed, so that two replays of one log give the same estimates. */
const SEED = { high: 0x2545f491, low: 0x4f6cdd1d };
const scratch = { high: 0, low: 0 };
const REGISTERS = 1 << 14;
const TOP = 10;

/** A key's place from 0 to 1, the same every time. */
export function lotOf(key: string): number {
  return (fingerprint(key, SEED, scratch).low >>> 0) / 2 ** 32;
}

/** HyperLogLog: the number of different keys in 16 KB, with a standard error of 0.8%. */
class Distinct {
  private readonly ranks = new Uint8Array(REGISTERS);

  add(key: string): void {
    const { high, low } = fingerprint(key, SEED, scratch);
    const register = low & (REGISTERS - 1);
    this.ranks[register] = Math.max(this.ranks[register]!, Math.clz32(high) + 1);
  }

  estimate(): number {
    const raw = (0.7213 * REGISTERS ** 2) / this.ranks.reduce((sum, rank) => sum + 2 ** -rank, 0);
    const empty = this.ranks.filter((rank) => rank === 0).length;
    return Math.round(raw < 2.5 * REGISTERS && empty > 0 ? REGISTERS * Math.log(REGISTERS / empty) : raw);
  }
}

class Client<Detail> extends Counted {
  /** Whatever the caller keeps on the client. It is forgotten with the count. */
  detail: Detail | undefined = undefined;
}

/** Counts by client: exactly up to `capacity` clients, and past that for the frequent ones. */
export class ClientCounts<Detail = never> {
  private readonly clients: HeavyHitters<Client<Detail>>;
  private distinct: Distinct | undefined;

  constructor(capacity: number) {
    this.clients = new HeavyHitters(capacity, Client<Detail>);
  }

  add(key: string): Client<Detail> {
    const { clients } = this;
    if (this.distinct === undefined && clients.isFull && clients.get(key) === undefined) {
      this.distinct = new Distinct();
      for (const known of clients.all()) this.distinct.add(known.key);
    }
    const client = clients.add(key);
    if (client.count === 1) this.distinct?.add(key);
    return client;
  }

  countOf(key: string): number {
    return this.clients.get(key)?.count ?? 0;
  }

  count(): Count {
    return {
      count: this.distinct?.estimate() ?? this.clients.size,
      approximate: this.distinct !== undefined,
    };
  }

  /** The highest counts first. */
  ranked(most: number): Client<Detail>[] {
    return this.clients.ranked(most);
  }

  top(): TopClients {
    const clients = this.ranked(TOP).map(({ key, count }) => ({ key, count }));
    return { clients, approximate: this.distinct !== undefined };
  }
}
