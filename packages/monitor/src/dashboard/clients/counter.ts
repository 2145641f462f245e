import type { RuleInfo, Terms } from 'rate-limiter-limiter/admin';
import type { KnownCounter } from '../figures/types';
import type { Relation } from './types';

/** One stored key under one rule, with what is known of it besides its count. */
export interface Counter {
  readonly rule: RuleInfo;
  readonly key: string;
  relation: Relation;
  /**
   * Why it is shown even if nothing is counted. It is `known` to be the client's, or is `possible` and safe to store:
   * an address or a hash. Any other key may be a typed secret, and is dropped unless the store already holds it.
   */
  basis?: 'known' | 'possible' | undefined;
  /** Those of the subject that the `lookup` option gave. */
  terms?: Terms | undefined;
  /** The terms of its last request. */
  last?: KnownCounter | undefined;
  label?: string | undefined;
}
