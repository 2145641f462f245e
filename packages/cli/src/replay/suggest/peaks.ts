import { lotOf } from '../clients';

function needed(share: number, count: number): number {
  return Math.max(1, Math.ceil(share * count - 1e-9));
}

function countAbove(clients: readonly number[][], limits: readonly (number | undefined)[]): number {
  return clients.filter((peaks) => peaks.some((peak, rule) => peak > (limits[rule] ?? Infinity))).length;
}

/** The most that each client had in use under each of several rules with the same kind of key. */
export class Peaks {
  /** The share of clients that are followed. It halves whenever they become too many. */
  sampled = 1;
  private readonly clients = new Map<string, number[]>();

  constructor(
    private readonly ruleCount: number,
    private readonly mostClients: number,
  ) {}

  get size(): number {
    return this.clients.size;
  }

  /** `used` has a number for each rule. */
  note(key: string, used: readonly number[]): void {
    // By the key's hash, so a client is either followed from its first request or not at all.
    if (this.sampled < 1 && lotOf(key) >= this.sampled) return;
    const peaks = this.clients.get(key);
    if (peaks === undefined) this.clients.set(key, [...used]);
    else for (let rule = 0; rule < used.length; rule++) peaks[rule] = Math.max(peaks[rule]!, used[rule]!);
    if (this.clients.size <= this.mostClients) return;
    this.sampled /= 2;
    for (const other of this.clients.keys()) if (lotOf(other) >= this.sampled) this.clients.delete(other);
  }

  /** Whether the client's peak under some rule is at least `factor` times that of every client outside `peers`. */
  standsOut(key: string, factor: number, peers: readonly string[]): boolean {
    const highest = new Array<number>(this.ruleCount).fill(0);
    for (const [other, peaks] of this.clients) {
      if (!peers.includes(other))
        peaks.forEach((peak, rule) => (highest[rule] = Math.max(highest[rule]!, peak)));
    }
    return (
      this.clients.get(key)?.some((peak, rule) => highest[rule]! > 0 && peak >= factor * highest[rule]!) ??
      false
    );
  }

  /** How many clients may be touched if `share` of them must not be. */
  spare(share: number): number {
    return this.size - needed(share, this.size);
  }

  /** The clients that went past one of the limits. */
  countAbove(limits: readonly (number | undefined)[]): number {
    return countAbove([...this.clients.values()], limits);
  }

  /**
   * The lowest limits at one percentile of each rule's own clients that, all together, leave `share` of the clients
   * untouched. The `floods` set no limit, and are the first to count as touched. A rule that nobody met gets none.
   */
  limitsFor(share: number, floods: readonly string[] = []): (number | undefined)[] {
    const clients = [...this.clients].filter(([key]) => !floods.includes(key)).map(([, peaks]) => peaks);
    const spare = Math.max(0, this.spare(share) - floods.length);
    const columns = Array.from({ length: this.ruleCount }, (_, rule) =>
      Float64Array.from(clients, (peaks) => peaks[rule]!)
        .filter((peak) => peak > 0)
        .sort(),
    );
    const at = (percentile: number): (number | undefined)[] =>
      columns.map((column) => column[needed(percentile, column.length) - 1]);
    const isEnough = (percentile: number): boolean => countAbove(clients, at(percentile)) <= spare;

    // The rules may each touch different clients, so the percentile can lie above the share.
    if (isEnough(share)) return at(share);
    let [low, high] = [share, 1];
    while ((high - low) * clients.length > 0.01) {
      const middle = (low + high) / 2;
      if (isEnough(middle)) high = middle;
      else low = middle;
    }
    return at(high);
  }
}
