import { type News, Parcel } from './parcel';

const MOST_PARCELS = 100_000;
/** A flood of new keys must not crowd out a block or a reset. */
const MOST_WITH_ORDERS = 110_000;
/** A key has at most a few kinds of parcel that are still open. */
const LOOK_BACK = 8;

/** What one region has yet to be sent, in order for each Redis key. */
export class Backlog {
  readonly lines = new Map<string, Parcel[]>();
  /** Pieces of news given up since the last report. */
  dropped = 0;
  private size = 0;

  constructor(private readonly intervalMs: number) {}

  /** The parcel that now holds `news`, unless there is no room. */
  add(key: string, news: News, credited?: Parcel): Parcel | undefined {
    // A reset would undo all that waits before it, and a block replaces an earlier block.
    if (news.action === 'reset') this.remove(key, () => true);
    if (news.action === 'block') this.remove(key, (parcel) => parcel.news.action === 'block');
    const line = this.lines.get(key) ?? [];
    for (let i = line.length - 1; i >= 0 && i >= line.length - LOOK_BACK; i--) {
      if (line[i]!.absorb(news, credited, this.intervalMs)) return line[i];
    }
    if (this.size >= (news.amount > 0 ? MOST_PARCELS : MOST_WITH_ORDERS)) return void this.dropped++;
    const parcel = new Parcel(news, credited);
    if (line.push(parcel) === 1) this.lines.set(key, line);
    this.size++;
    return parcel;
  }

  /** Drops the key's parcels whose time has passed. */
  expire(key: string, nowMs: number): void {
    if (this.lines.get(key)!.every(({ endMs }) => endMs > nowMs)) return;
    this.drop(this.remove(key, ({ endMs }) => endMs <= nowMs));
  }

  take(key: string, most: number): Parcel[] {
    return this.remove(key, (_, i) => i < most);
  }

  drop(parcels: readonly Parcel[]): void {
    for (const { pieces } of parcels) this.dropped += pieces;
  }

  private remove(key: string, goes: (parcel: Parcel, i: number) => boolean): Parcel[] {
    const [gone, kept]: [Parcel[], Parcel[]] = [[], []];
    this.lines.get(key)?.forEach((parcel, i) => (goes(parcel, i) ? gone : kept).push(parcel));
    this.size -= gone.length;
    if (kept.length > 0) this.lines.set(key, kept);
    else this.lines.delete(key);
    return gone;
  }
}
