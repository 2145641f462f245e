import { lotOf } from './clients';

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

  note(key: string, rule: number, used: number): void {
    // By the key's hash, so a client is either followed from its first request or not at all.
    if (this.sampled < 1 && lotOf(key) >= this.sampled) return;
    let peaks = this.clients.get(key);
    if (peaks === undefined) this.clients.set(key, (peaks = new Array<number>(this.ruleCount).fill(0)));
    peaks[rule] = Math.max(peaks[rule]!, used);
    if (this.clients.size <= this.mostClients) return;
    this.sampled /= 2;
    for (const other of this.clients.keys()) if (lotOf(other) >= this.sampled) this.clients.delete(other);
  }

  /**
   * The lowest limits at one percentile of each rule's own clients that, all together, leave `share` of the clients
   * untouched. A rule that nobody met gets none.
   */
  limitsFor(share: number): { limits: (number | undefined)[]; touched: number } {
    const clients = [...this.clients.values()];
    const columns = Array.from({ length: this.ruleCount }, (_, rule) =>
      Float64Array.from(clients, (peaks) => peaks[rule]!)
        .filter((peak) => peak > 0)
        .sort(),
    );
    const needed = (part: number, count: number): number => Math.max(1, Math.ceil(part * count - 1e-9));
    const at = (percentile: number): { limits: (number | undefined)[]; touched: number } => {
      const limits = columns.map((column) => column[needed(percentile, column.length) - 1]);
      const isTouched = (peaks: number[]): boolean => peaks.some((peak, rule) => peak > (limits[rule] ?? 0));
      return { limits, touched: clients.filter(isTouched).length };
    };
    const isEnough = (percentile: number): boolean =>
      clients.length - at(percentile).touched >= needed(share, clients.length);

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
