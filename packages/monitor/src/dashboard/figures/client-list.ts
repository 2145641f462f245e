import { type ClientRow, MOST_ROWS, type Ranking } from './types';

export interface CountedRow extends Readonly<ClientRow> {
  /** The most that its true count can be. */
  readonly ceiling: number;
}

/** Rule names hold no line break, so the parts cannot run together. */
function idOf({ reason, rule, keyRule, key }: ClientRow): string {
  return `${reason}\n${rule ?? ''}\n${keyRule ?? ''}\n${key ?? ''}`;
}

/** A Space-Saving summary of who was counted. Summaries can be added, and a `count` is never too high. */
export class ClientList {
  constructor(
    readonly rows: readonly CountedRow[] = [],
    /** The most that a client without a row can have. */
    readonly floor: number = 0,
    /** At least this many clients were counted, those since forgotten included. */
    readonly leastClients: number = 0,
  ) {}

  static sum(lists: readonly ClientList[]): ClientList {
    const filled = lists.filter(({ rows, floor }) => rows.length > 0 || floor > 0);
    if (filled.length <= 1) return filled[0] ?? new ClientList();
    const floor = filled.reduce((sum, list) => sum + list.floor, 0);
    const sums = new Map<string, ClientRow & { ceiling: number }>();
    for (const list of filled) {
      for (const row of list.rows) {
        const id = idOf(row);
        let sum = sums.get(id);
        const { key, keyRule, rule, reason, label } = row;
        if (sum === undefined)
          sums.set(id, (sum = { key, keyRule, rule, reason, label, count: 0, ceiling: floor }));
        sum.count += row.count;
        sum.ceiling += row.ceiling - list.floor;
        if (row.shared || (label !== null && (sum.label ?? label) !== label)) sum.shared = true;
        sum.label = sum.shared ? null : (label ?? sum.label);
      }
    }
    return new ClientList([...sums.values()], floor, Math.max(...filled.map((list) => list.leastClients)));
  }

  /** A lower bound. One client can have a key under each rule, so this counts those of one rule. */
  private get clientsAtLeast(): number {
    const keysByRule = new Map<string | null, Set<string>>();
    for (const { keyRule, key } of this.rows)
      if (key !== null) keysByRule.set(keyRule, (keysByRule.get(keyRule) ?? new Set<string>()).add(key));
    return Math.max(this.leastClients, ...[...keysByRule.values()].map(({ size }) => size));
  }

  /** Keeps the rows that may be highest, so that a client who starts late can displace one who has stopped. */
  trimmed(mostRows: number): ClientList {
    if (this.rows.length <= mostRows) return this;
    const rows = [...this.rows].sort((a, b) => b.ceiling - a.ceiling || b.count - a.count);
    return new ClientList(
      rows.slice(0, mostRows),
      Math.max(this.floor, rows[mostRows]!.ceiling),
      this.clientsAtLeast,
    );
  }

  /** `companionsOf` gives the keys that a key is known to have shared a request with. */
  ranking(
    length: number,
    companionsOf: (key: string) => Iterable<string>,
    isAddress: (row: ClientRow) => boolean,
  ): Ranking {
    // The order of equals is fixed, so that rows do not change places, and a client is listed by its own key.
    const sorted = [...this.rows].sort(
      (a, b) =>
        b.count - a.count || Number(isAddress(a)) - Number(isAddress(b)) || compare(a.key ?? '', b.key ?? ''),
    );
    const counts = new Map<string, number>();
    const rows = sorted.filter(({ key, reason, count }) => {
      if (reason !== null || key === null) return true;
      // Among the heaviest a key stands once, under the rule that counted it most.
      if (counts.has(key)) return false;
      // An API key and its account are one client if they sent the same requests.
      const isAlias = [...companionsOf(key)].some((other) => counts.get(other) === count);
      counts.set(key, count);
      return !isAlias;
    });
    const keys = new Set(rows.flatMap(({ key }) => key ?? []));
    return {
      rows: rows.slice(0, Math.min(length, MOST_ROWS)).map(({ ceiling, ...row }) => row),
      available: Math.min(rows.length, MOST_ROWS),
      clients: this.floor > 0 ? this.clientsAtLeast : keys.size,
      approximate: this.floor > 0,
    };
  }
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
