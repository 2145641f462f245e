interface Client {
  readonly key: string;
  requests: number;
  cost: number;
  lastSlice: number;
}

interface Hit {
  readonly timeMs: number;
  readonly cost: number;
  readonly client: Client;
  readonly opensSlice: boolean;
  next: Hit | undefined;
}

/** The requests admitted within the last window. It judges the algorithms, so it shares no code with them. */
export class LastWindow {
  /** The most requests that one client ever had in it. */
  peak = 0;
  private slices = 0;
  private readonly clients = new Map<string, Client>();
  private oldest: Hit | undefined;
  private newest: Hit | undefined;

  constructor(
    private readonly windowMs: number,
    private readonly sliceMs: number,
  ) {}

  /** The slices with a hit, beyond each client's first: what a log keeps on top of its counters. */
  get extraSlices(): number {
    return Math.max(0, this.slices - this.clients.size);
  }

  /** Answers what the client's requests in the window now cost together. */
  add(key: string, timeMs: number, cost = 1): number {
    for (; this.oldest && this.oldest.timeMs + this.windowMs <= timeMs; this.oldest = this.oldest.next) {
      const { client, opensSlice } = this.oldest;
      client.cost -= this.oldest.cost;
      if (opensSlice) this.slices--;
      if (--client.requests === 0) this.clients.delete(client.key);
    }
    let client = this.clients.get(key);
    if (client === undefined) this.clients.set(key, (client = { key, requests: 0, cost: 0, lastSlice: NaN }));
    this.peak = Math.max(this.peak, ++client.requests);

    const slice = Math.floor(timeMs / this.sliceMs);
    const hit: Hit = { timeMs, cost, client, opensSlice: slice !== client.lastSlice, next: undefined };
    client.lastSlice = slice;
    if (hit.opensSlice) this.slices++;
    if (this.oldest === undefined) this.oldest = hit;
    else this.newest!.next = hit;
    this.newest = hit;
    return (client.cost += cost);
  }
}
