import { type Update, MergedUpdate } from './update';

const MOST_UPDATES = 100_000;
/** A flood of new keys must not crowd out a block or a reset. */
const MOST_WITH_ORDERS = 110_000;
/** A key has at most a few kinds of merged update that are still open. */
const LOOK_BACK = 8;

/** What one region has yet to be sent, in order for each Redis key. */
export class Backlog {
  readonly lines = new Map<string, MergedUpdate[]>();
  /** Pieces of news given up since the last report. */
  dropped = 0;
  private size = 0;

  constructor(private readonly intervalMs: number) {}

  /** The merged update that now holds `news`, unless there is no room. */
  add(key: string, update: Update, credited?: MergedUpdate): MergedUpdate | undefined {
    // A reset would undo all that waits before it, and a block replaces an earlier block.
    if (update.action === 'reset') this.remove(key, () => true);
    if (update.action === 'block') this.remove(key, (merged) => merged.update.action === 'block');
    const line = this.lines.get(key) ?? [];
    for (let i = line.length - 1; i >= 0 && i >= line.length - LOOK_BACK; i--) {
      // A success clears the failures before it and none after it, so nothing is merged across one.
      if (update.action === 'forgive' && i < line.length - 1) break;
      if (line[i]!.absorb(update, credited, this.intervalMs)) return line[i];
      if (line[i]!.update.action === 'forgive') break;
    }
    const isOrder = update.amount === 0 && update.action !== 'forgive';
    if (this.size >= (isOrder ? MOST_WITH_ORDERS : MOST_UPDATES)) return void this.dropped++;
    const merged = new MergedUpdate(update, credited);
    if (line.push(merged) === 1) this.lines.set(key, line);
    this.size++;
    return merged;
  }

  /** Drops the key's merged updates whose time has passed. */
  expire(key: string, nowMs: number): void {
    if (this.lines.get(key)!.every(({ endMs }) => endMs > nowMs)) return;
    this.drop(this.remove(key, ({ endMs }) => endMs <= nowMs));
  }

  take(key: string, most: number): MergedUpdate[] {
    return this.remove(key, (_, i) => i < most);
  }

  drop(updates: readonly MergedUpdate[]): void {
    for (const { pieces } of updates) this.dropped += pieces;
  }

  private remove(key: string, goes: (merged: MergedUpdate, i: number) => boolean): MergedUpdate[] {
    const [gone, kept]: [MergedUpdate[], MergedUpdate[]] = [[], []];
    this.lines.get(key)?.forEach((merged, i) => (goes(merged, i) ? gone : kept).push(merged));
    this.size -= gone.length;
    if (kept.length > 0) this.lines.set(key, kept);
    else this.lines.delete(key);
    return gone;
  }
}
