import type { Notify, StoreContract, Target, Timeout } from 'rate-limiter-core';
import { type AfterWriteBack, Reconciler } from './reconciler';

/** One limiter's reconcilers. A rule's is made when it is first needed. */
export class Reconcilers {
  private readonly byRule = new Map<string, Reconciler>();
  private closed = false;

  constructor(
    private readonly store: StoreContract,
    private readonly timeout: Timeout,
    private readonly afterWriteBack: AfterWriteBack,
    private readonly notify: Notify,
  ) {}

  get isEmpty(): boolean {
    return this.byRule.size === 0;
  }

  of({ rule: { name } }: Target): Reconciler {
    let reconciler = this.byRule.get(name);
    if (reconciler !== undefined) return reconciler;
    reconciler = new Reconciler(name, this.store, this.timeout, this.afterWriteBack, this.notify);
    this.byRule.set(name, reconciler);
    if (this.closed) void reconciler.close();
    return reconciler;
  }

  /** By how much the store's count of this key may be too high. */
  owed(target: Target): number {
    return this.byRule.get(target.rule.name)?.corrections.owed(target) ?? 0;
  }

  async untilRefunded(target: Target, mostMs: number): Promise<void> {
    await this.byRule.get(target.rule.name)?.corrections.untilRefunded(target, mostMs);
  }

  forget(target: Target): void {
    this.byRule.get(target.rule.name)?.forget(target);
  }

  forgetAll(): void {
    for (const reconciler of this.byRule.values()) reconciler.forgetAll();
  }

  /** It writes back the last usage. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.byRule.values()].map((reconciler) => reconciler.close()));
  }
}
