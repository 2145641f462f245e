import type { Amendment, AmendResult, ChargeResult, StoreRule } from '../store';
import type { Stats } from '../types';
import type { Kernel } from './kernel';
import { Outcome } from './outcome';
import type { DecisionRequest } from './request';
import { Stage, type StoreStage } from './stage';

/** Ends the list for a store in this process, which answers at once and cannot fail. */
export class LocalStage extends Stage implements StoreStage {
  constructor(private readonly kernel: Kernel) {
    super();
  }

  override decide({ context, rules, charges, mode }: DecisionRequest): Outcome {
    const { store, settings, resets } = this.kernel;
    const results = store.decide(charges, mode, settings.storeTimeout) as ChargeResult[];
    return new Outcome(context, rules, charges, results, mode === 'peek' ? undefined : resets.amender);
  }

  override async amend(amendments: readonly Amendment[]): Promise<AmendResult[]> {
    return this.kernel.store.amend(amendments, this.kernel.settings.storeTimeout);
  }

  override async forget(rules: readonly StoreRule[]): Promise<void> {
    return this.kernel.store.forget(rules, this.kernel.settings.storeTimeout);
  }

  stats(): Stats {
    return this.kernel.store.stats();
  }
}
