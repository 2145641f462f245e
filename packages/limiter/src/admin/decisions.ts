import type { Charge, Decision, RuleResult } from 'rate-limiter-core';
import type { Kernel, Outcome } from 'rate-limiter-core/kernel';
import { compileKey } from 'rate-limiter-core/keys';
import { claimOf } from 'rate-limiter-overload';

/** The key of a shed request for which `overload.key` failed. */
const UNKNOWN_CLIENT = '~unknown';

/** The limiter's own decision, and no copy, so that watching costs a request nothing more. */
export interface SeenDecision extends Decision {
  /** In the order of `results`. A request that was shed, or refused for an outage, has them and no results. */
  readonly askedCharges: readonly Charge[];
  /** The result that the decision's own fields come from. */
  readonly tightest: RuleResult | undefined;
}

/** Whose request was shed, if that is known, and its priority. Other decisions have none. */
export function shedOf(
  decision: Decision,
): { key: string | undefined; priority: 'high' | 'normal' | 'low' } | undefined {
  const claim = claimOf(decision);
  return claim && { key: claim.key === UNKNOWN_CLIENT ? undefined : claim.key, priority: claim.priority };
}

/** A limiter's decisions as they are made, and what can be asked about one. */
export class Decisions {
  private readonly globalRules = new WeakMap<Charge['rule'], boolean>();
  private readonly addressKey: ReturnType<typeof compileKey>;

  constructor(private readonly kernel: Kernel) {
    this.addressKey = compileKey('ip', kernel.settings, '');
  }

  /** The result stops it. */
  watch(listener: (decision: SeenDecision) => void): () => void {
    return this.kernel.events.on('decision', listener as (decision: Decision) => void);
  }

  /** Whether the charge is for a counter that everyone shares. */
  isGlobal({ rule, key }: Charge): boolean {
    if (key !== 'global') return false;
    // A client can be called "global" too.
    let isGlobal = this.globalRules.get(rule);
    if (isGlobal === undefined) {
      isGlobal = this.kernel.activeRules.all.find(({ name }) => name === rule.name)?.global ?? true;
      this.globalRules.set(rule, isGlobal);
    }
    return isGlobal;
  }

  /** The stored form of the request's address. A subject that is any other text may be a secret, and has none. */
  addressKeyOf(decision: SeenDecision): string | undefined {
    const { context } = decision as Outcome;
    try {
      return context.address === undefined ? undefined : (this.addressKey(context) as string);
    } catch {
      // Some requests cannot tell their address, which is no fault if no rule counts by it.
      return undefined;
    }
  }
}
