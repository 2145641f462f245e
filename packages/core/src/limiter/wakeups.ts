import type { Amendment } from '../store';
import { LinkedSet } from './linked-set';

/** `cause` is the counter that has room again, if the sleep ended for that reason. */
type Wake = (cause?: string) => void;

interface Watch {
  readonly sleepers: LinkedSet<Wake>;
  users: number;
  /** Room appeared while nobody slept, so a refusal that was on its way may be out of date. */
  missed: boolean;
}

/** Names one key's count under one rule. Rule names hold no line break, so the parts cannot run together. */
export function counterId(rule: string, key: string): string {
  return `${rule}\n${key}`;
}

/** Ends the sleep of a wait queue when a counter that refused it has room again. */
export class Wakeups {
  private readonly watches = new Map<string, Watch>();
  private readonly sleepers = new Set<Wake>();

  /** Keeps track of these counters until the result is called. */
  watch(ids: readonly string[]): () => void {
    for (const id of ids) {
      const watch = this.watches.get(id) ?? { sleepers: new LinkedSet(), users: 0, missed: false };
      watch.users++;
      this.watches.set(id, watch);
    }
    return () => {
      for (const id of ids) if (--this.watches.get(id)!.users === 0) this.watches.delete(id);
    };
  }

  /** Calls `onWake` once: after `delayMs`, when one of the counters has room, or when the result is called. */
  sleep(ids: readonly string[], delayMs: number, onWake: Wake): () => void {
    const unwatch = this.watch(ids);
    const watches = ids.map((id) => this.watches.get(id)!);
    const wake: Wake = (cause) => {
      if (!this.sleepers.delete(wake)) return;
      clearTimeout(timer);
      for (const { sleepers } of watches) sleepers.delete(wake);
      unwatch();
      onWake(cause);
    };
    const timer = setTimeout(() => wake(), delayMs);
    this.sleepers.add(wake);
    for (const { sleepers } of watches) sleepers.add(wake);
    const missed = ids.find((_, i) => watches[i]!.missed);
    for (const watch of watches) watch.missed = false;
    if (missed !== undefined) wake(missed);
    return wake;
  }

  wakeFor(amendments: readonly Amendment[]): void {
    if (this.watches.size === 0) return;
    for (const { action, charge } of amendments) {
      if (action === 'refund' || action === 'forgive' || action === 'reset')
        this.wakeOne(counterId(charge.rule.name, charge.key));
    }
  }

  /** Many queues can wait for one global rule, so only the first wakes. It wakes others if it finds room to spare. */
  wakeOne(id: string): void {
    const watch = this.watches.get(id);
    if (watch === undefined) return;
    if (watch.sleepers.first === undefined) watch.missed = true;
    else watch.sleepers.first(id);
  }

  wakeAll(): void {
    for (const watch of this.watches.values()) if (watch.sleepers.first === undefined) watch.missed = true;
    for (const wake of [...this.sleepers]) wake();
  }
}
