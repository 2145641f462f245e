import {
  type BlockedKey,
  type Documents,
  type LimiterOptions,
  type Override,
  RateLimiterError,
  type Rule,
  type Store,
} from 'rate-limiter-core';
import { traitsOf } from 'rate-limiter-core/algorithms';
import { isMarkerRule } from 'rate-limiter-core/kernel';
import { dormantFields, ruleListSchema } from 'rate-limiter-core/rules';
import {
  LONGEST_NOTE,
  type OverrideChange,
  Overrides,
  readRuleDirectory,
  type RuleDescription,
} from 'rate-limiter-overrides';
import type { RemoteStore, StoredKey } from 'rate-limiter-store';
import { createLimiter } from '../limiter';
import { type Admin, adminOf } from './admin';
import type { CounterStatus } from './counter-status';
import type { NamedRule } from './rule-info';

/** How an app that reads overrides makes one rule's keys. */
export type AppRule = RuleDescription;
export type OverrideTerms = NonNullable<OverrideChange['terms']>;

export const LONGEST_OVERRIDE_NOTE: number = LONGEST_NOTE;

/** One stored key, under a rule that the caller brings. */
export interface StoredCounter {
  readonly rule: NamedRule;
  readonly key: string;
}

interface Lists {
  readonly exempt?: readonly string[] | undefined;
  readonly deny?: readonly string[] | undefined;
}

/** A rule of this name and algorithm, with a made-up limit and window. That is enough to reset, block and list. */
export function standInRule({ rule: name, algorithm }: StoredKey): NamedRule | undefined {
  const { followsCalendar, ownFields } = traitsOf(algorithm);
  const window = followsCalendar ? 'day' : '1m';
  // The true rule may have notices, and then a reset must clear its reservations too.
  const notices = ownFields.includes('notifyAt') ? { notifyAt: 1 } : {};
  const rule = ruleListSchema.safeParse([{ name, algorithm, limit: 1e12, window, ...notices }]).data?.[0];
  return rule && { ...rule, name };
}

/** A rule's own `onStoreError` would answer from this process's memory, and dormant fields would ask for overrides. */
function forInspection(rule: NamedRule): Rule {
  const leftOut = ['onStoreError', ...dormantFields(rule)];
  return { ...rule, ...Object.fromEntries(leftOut.map((field) => [field, undefined])) } as Rule;
}

/** What an operator can ask and do with only an app's store. A call rejects with `STORE_UNAVAILABLE` if it is out. */
export class StoreAdmin {
  readonly documents: Documents;
  private readonly store: RemoteStore;
  private lastError: Error | undefined;

  constructor(
    store: Store,
    readonly timeoutMs: number,
  ) {
    this.store = store as RemoteStore;
    this.documents = this.store.documents;
  }

  /** Every counter and block, a page at a time. A key may come more than once. */
  async *storedKeys(): AsyncGenerator<StoredKey[]> {
    for await (const page of this.store.storedKeys(this.timeoutMs))
      yield page.filter(({ rule }) => !isMarkerRule(rule));
  }

  /** By the rule alone, without overrides. */
  async status({ rule, key }: StoredCounter): Promise<CounterStatus> {
    const status = await this.asLimiter([rule], (admin) => admin.status({ rule: rule.name, key }));
    if (status !== undefined) return status;
    const silence = 'it did not answer the look-up, or refused it';
    throw this.lastError ?? new RateLimiterError('STORE_UNAVAILABLE', silence);
  }

  reset({ rule, key }: StoredCounter): Promise<void> {
    return this.asLimiter([rule], (admin) => admin.reset({ rule: rule.name, key }));
  }

  block({ rule, key }: StoredCounter, durationMs: number): Promise<void> {
    return this.asLimiter([rule], (admin) => admin.block({ rule: rule.name, key }, durationMs));
  }

  /** The longest first. */
  async blocks(rules: readonly NamedRule[]): Promise<BlockedKey[]> {
    // A store can hold one name under two algorithms, and a limiter cannot.
    const groups: NamedRule[][] = [];
    for (const rule of rules) {
      const group = groups.find((each) => each.every(({ name }) => name !== rule.name));
      if (group === undefined) groups.push([rule]);
      else group.push(rule);
    }
    const found: BlockedKey[][] = [];
    for (const group of groups)
      found.push((await this.asLimiter(group, (admin) => admin.blocks({ scan: true }))).blocks);
    return found.flat().sort((a, b) => b.retryAfterMs - a.retryAfterMs);
  }

  /** The list that decides for this address in place of the rules. */
  listOf(ip: string, { exempt, deny }: Lists): Promise<'deny' | 'exempt' | undefined> {
    return this.asLimiter([], (admin) => admin.listOf(ip), { exempt, deny });
  }

  /** The rules of the apps that have read overrides from this store lately. */
  appRules(): Promise<AppRule[]> {
    return readRuleDirectory(this.documents, this.timeoutMs);
  }

  /** The newest first. */
  async overrides(): Promise<Override[]> {
    return (await Overrides.of(this.store).list()).sort((a, b) => b.createdAt - a.createdAt);
  }

  async setOverride(rule: string, key: string | null, terms: OverrideTerms): Promise<void> {
    await Overrides.of(this.store).change({ rule, key, terms });
  }

  /** Answers whether there was one. */
  async removeOverride(rule: string, key: string | null): Promise<boolean> {
    return (await Overrides.of(this.store).change({ rule, key })) !== undefined;
  }

  /** Counters are reached through a limiter like the app's own. */
  private async asLimiter<T>(
    rules: readonly NamedRule[],
    work: (admin: Admin) => T | Promise<T>,
    lists: Lists = {},
  ): Promise<T> {
    const limiter = createLimiter({
      ...lists,
      rules: rules.map(forInspection),
      store: this.store,
      storeTimeout: this.timeoutMs,
      onStoreError: 'refuse',
    } as LimiterOptions);
    limiter.on('storeError', (error) => (this.lastError = error));
    try {
      return await work(adminOf(limiter));
    } finally {
      await limiter.close();
    }
  }
}
