import type { Counter, Target } from '../store';
import type { BlockedKey } from '../types';

/** Rule names hold no line break, so the parts cannot run together. */
function idOf({ counter, key }: Target): string {
  return `${counter.algorithm}\n${counter.name}\n${key}`;
}

/** Blocks are few and must be listed, so they keep their key text, apart from the counts. */
export class Blocks {
  private readonly ends = new Map<string, number>();
  private cursor: Iterator<[string, number]> | undefined;

  constructor(
    private readonly maxKeys: number,
    private readonly onEviction: () => void,
  ) {}

  get size(): number {
    return this.ends.size;
  }

  leftMs(target: Target, now: number): number {
    return this.ends.size === 0 ? 0 : Math.max(0, (this.ends.get(idOf(target)) ?? now) - now);
  }

  /** A rule's block. When there is no room it is the one dropped, so that a flood lifts no earlier block. */
  start(target: Target, durationMs: number, now: number): void {
    this.sweep(2, now);
    const id = idOf(target);
    if (this.ends.size < this.maxKeys || this.ends.has(id)) this.ends.set(id, now + durationMs);
    else this.onEviction();
  }

  /** An operator's block. When there is no room it takes the oldest one's place. */
  impose(target: Target, durationMs: number, now: number): void {
    this.sweep(2, now);
    this.ends.set(idOf(target), now + durationMs);
    if (this.ends.size <= this.maxKeys) return;
    this.ends.delete(this.ends.keys().next().value!);
    this.onEviction();
  }

  lift(target: Target): void {
    this.ends.delete(idOf(target));
  }

  list(counters: readonly Counter[], now: number): BlockedKey[] {
    const rules = new Map(counters.map((counter) => [idOf({ counter, key: '' }), counter.name]));
    const blocked: BlockedKey[] = [];
    for (const [id, end] of this.ends) {
      const keyStart = id.indexOf('\n', id.indexOf('\n') + 1) + 1;
      const rule = rules.get(id.slice(0, keyStart));
      if (rule !== undefined && end > now)
        blocked.push({ rule, key: id.slice(keyStart), retryAfterMs: end - now });
    }
    return blocked;
  }

  /** Looks at the next `steps` blocks and answers how many it freed. */
  sweep(steps: number, now: number): number {
    const sizeBefore = this.ends.size;
    for (let step = Math.min(steps, sizeBefore + 1); step > 0; step--) {
      const next = (this.cursor ??= this.ends.entries()).next();
      if (next.done) this.cursor = undefined;
      else if (next.value[1] <= now) this.ends.delete(next.value[0]);
    }
    return sizeBefore - this.ends.size;
  }
}
