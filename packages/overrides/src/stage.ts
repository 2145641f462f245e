import type { MaybePromise } from 'rate-limiter-core';
import { type DecisionRequest, type Kernel, type Outcome, Stage } from 'rate-limiter-core/kernel';
import type { Overrides } from './overrides';
import type { RuleDescription } from './rule-directory';

const NOT_LOADED =
  'A request was decided before the overrides could be loaded, so it may have had the wrong limit. Such decisions are ' +
  'marked as degraded. If the store is well and this happens at each start, remove or raise "storeTimeout".';

/** Gives each charge the limit of its override. It comes after waiting, so that a change reaches those who wait too. */
export class OverrideStage extends Stage {
  private readonly leave: () => void;
  private described: { revision: number; rules: RuleDescription[] } | undefined;

  constructor(
    private readonly kernel: Kernel,
    private readonly overrides: Overrides,
    onChange: () => void,
  ) {
    super();
    this.leave = overrides.open({
      timeout: kernel.settings.storeTimeout,
      rules: () => this.describeRules(),
      onChange,
      warn: (code, message) => kernel.events.emit('warning', { code, message }),
    });
  }

  override decide(request: DecisionRequest): MaybePromise<Outcome> {
    if (!this.overrides.ready) return this.decideOnceLoaded(request);
    const charges = this.overrides.applyAll(request.charges);
    return this.next.decide(charges === request.charges ? request : request.with(charges));
  }

  override close(): void {
    this.leave();
  }

  private async decideOnceLoaded(request: DecisionRequest): Promise<Outcome> {
    const { settings, events } = this.kernel;
    const waited = await this.overrides.freshness.wait(settings.storeTimeout);
    const overridden = request.with(this.overrides.applyAll(request.charges));
    // The limit may be the wrong one, and `'refuse'` asks for no guess.
    const refuses = request.charges.some(({ rule }) => !rule.shadow && rule.onStoreError === 'refuse');
    overridden.isStoreSilent = waited === 'silent' || (waited === 'not loaded' && refuses);
    const outcome = await this.next.decide(overridden);
    if (waited === 'loaded') return outcome;
    events.warnOnce('OVERRIDES_NOT_LOADED', NOT_LOADED);
    return Object.assign(outcome, { degraded: true });
  }

  private describeRules(): RuleDescription[] {
    const { activeRules, settings, subjects } = this.kernel;
    // Both only grow, and a new mount can change `addressesOnly`.
    const revision = activeRules.revision + subjects.readers.size;
    if (this.described?.revision === revision) return this.described.rules;
    const rules = activeRules.all.map(({ definition: { name, algorithm, key = 'ip' } }) => ({
      name,
      algorithm,
      key: [key].flat().map((part) => (typeof part === 'string' ? part : 'computed')),
      addressesOnly: [key].flat().join() === 'ip' && subjects.readers.size > 0,
      ipv6Subnet: settings.ipv6Subnet,
      hashKeys: settings.hashKeys,
    }));
    this.described = { revision, rules };
    return rules;
  }
}
