import type { BlockStorage } from '../evaluator/storage';
import { type StoreRule, type Target, targetId } from '../store';
import type { BlockedKey } from '../types';

/** Blocks are few and must be listed, so they keep their key text, apart from the counts. */
export class Blocks implements BlockStorage {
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
    return this.ends.size === 0 ? 0 : Math.max(0, (this.ends.get(targetId(target)) ?? now) - now);
  }

  /** A rule's block. When there is no room it is the one dropped, so that a flood lifts no earlier block. */
  start(target: Target, durationMs: number, now: number): void {
    this.sweep(2, now);
    const id = targetId(target);
    if (this.ends.size < this.maxKeys || this.ends.has(id)) this.ends.set(id, now + durationMs);
    else this.onEviction();
  }

  /** An operator's block. When there is no room it takes the oldest one's place. */
  impose(target: Target, durationMs: number, now: number): void {
    this.sweep(2, now);
    this.ends.set(targetId(target), now + durationMs);
    if (this.ends.size <= this.maxKeys) return;
    this.ends.delete(this.ends.keys().next().value!);
    this.onEviction();
  }

  lift(target: Target): void {
    this.ends.delete(targetId(target));
  }

  clear(): void {
    this.ends.clear();
  }

  list(rules: readonly StoreRule[], now: number): BlockedKey[] {
    const names = new Map(rules.map((rule) => [targetId({ rule, key: '' }), rule.name]));
    const blocked: BlockedKey[] = [];
    for (const [id, end] of this.ends) {
      const keyStart = id.indexOf('\n', id.indexOf('\n') + 1) + 1;
      const rule = names.get(id.slice(0, keyStart));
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
