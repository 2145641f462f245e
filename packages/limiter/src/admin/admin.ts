import { StoreClock } from 'rate-limiter-store';
import {
  type Attrs,
  type BlockedKey,
  type Documents,
  type Limiter,
  MOST_RECENT_BLOCKS,
  type Override,
  RateLimiterError,
  shared,
  type Stats,
  type Subject,
  type Timeout,
} from 'rate-limiter-core';
import type { Kernel, StoredVersion } from 'rate-limiter-core/kernel';
import { contextOf } from 'rate-limiter-core/keys';
import { show } from 'rate-limiter-core/options';
import { platform } from 'rate-limiter-core/platform';
import { type CompiledRule, ruleNamed } from 'rate-limiter-core/rules';
import type { OverloadStats } from 'rate-limiter-overload';
import type { Parts } from '../assemble';
import { limiterSchema, partsOf } from '../limiter';
import type { KeyOptions } from './candidate-keys';
import { type CounterStatus, LEAST_BLOCK_MS, peek, readStatus } from './counter-status';
import { Decisions } from './decisions';
import { infoOf, type RuleInfo } from './rule-info';
import { keysOfSubject, type SubjectKeys } from './subject-keys';
import { chargeWithoutTerms, type KnownTerms, type Terms, termsFor } from './terms';

/** No client has this key, because a client's own `~` is doubled. */
const PROBE_KEY = '~probe';
const PROBE_SPACE = 'probe';

/** One stored key under one rule. Actions take this and never typed text, so they cannot store a secret. */
export interface CounterId {
  readonly rule: string;
  readonly key: string;
}

/** With no key, it is for all clients. */
type OverrideTarget = Pick<Override, 'rule' | 'key'>;
type GivenTerms = Pick<Parameters<Limiter['override']>[0], 'limit' | 'burst' | 'duration' | 'note'>;

/** What an operator may know of a limiter's store. */
export interface StoreInfo {
  /** Whether the counts are kept outside this process, so that the store can be slow or down. */
  readonly remote: boolean;
  /** How it lists its blocks, which tells how often one may ask. */
  readonly blockSource: 'index' | 'memory' | 'scan';
  readonly documents: Documents;
  readonly otherRegions: readonly Documents[];
  readonly timeout: Timeout;
  /** By the store's injected clock, or else by this process's. */
  readonly nowMs: () => number;
  /** Makes a clock that learns the store's time from its answers. It tells how far ahead that is, when first known. */
  readonly newClock: (onFirstChange: (aheadMs: number) => void) => FollowingClock;
}

export type FollowingClock = Pick<StoreClock, 'nowMs' | 'follow'>;

function subjectOf(key: string | null): { allClients: true } | { subject: { key: string } } {
  return key === null ? { allClients: true } : { subject: { key } };
}

/** What an operator can ask of a running limiter, and do to it. */
export class Admin {
  readonly store: StoreInfo;
  readonly keyOptions: KeyOptions;
  readonly hasOverrides: boolean;
  readonly hasFallbackRules: boolean;
  readonly decisions: Decisions;
  readonly on: Limiter<unknown>['on'];
  private readonly kernel: Kernel;

  constructor(
    private readonly limiter: Limiter<unknown>,
    private readonly parts: Parts,
  ) {
    const { store, settings } = (this.kernel = parts.kernel);
    this.store = {
      remote: store.remote,
      blockSource: store.recentBlocks !== undefined ? 'index' : store.remote ? 'scan' : 'memory',
      documents: store.documents,
      otherRegions: store.otherRegions ?? [],
      timeout: settings.storeTimeout,
      nowMs: store.clock ?? ((): number => platform.epochMs()),
      newClock: (onFirstChange): StoreClock => new StoreClock(this.store.nowMs, onFirstChange),
    };
    this.keyOptions = { ipv6Subnet: settings.ipv6Subnet, hashKeys: settings.hashKeys };
    this.hasOverrides = parts.overrides !== undefined;
    this.hasFallbackRules = settings.fallbackRules !== undefined;
    this.decisions = new Decisions(this.kernel);
    this.on = limiter.on;
  }

  /** Those of routes included. They can change at any time, so do not keep the list. */
  rules(): RuleInfo[] {
    return this.kernel.activeRules.all.map(infoOf);
  }

  /** Throws if there is no such rule. */
  rule(name: string): RuleInfo {
    return infoOf(this.compiled(name));
  }

  /** The stored rules in force. There are none with a file, a fallback, or rules in code. */
  rulesVersion(): { name: string; version: number } | undefined {
    const { version } = this.kernel.activeRules;
    return version === undefined ? undefined : { name: this.parts.feed!.path, version };
  }

  /** The newest first, or none without stored rules. Reads the store, and rejects if that is out. */
  async rulesHistory(): Promise<StoredVersion[]> {
    return (await this.parts.feed?.history?.()) ?? [];
  }

  hasDenyList(): boolean {
    return this.kernel.activeRules.deny !== undefined;
  }

  /** The list that decides for this address in place of the rules. */
  listOf(ip: string): 'deny' | 'exempt' | undefined {
    return this.kernel.activeRules.listOf(contextOf({ ip }));
  }

  /** Rejects if the subject is not one, or `attrs` fails on it. */
  keysOf(subject: Subject): Promise<SubjectKeys> {
    return keysOfSubject(this.kernel, subject);
  }

  /** The counter's terms if its client had these attributes. Gives nothing if they do not settle the limit. */
  termsWith({ rule, key }: CounterId, attrs: Attrs): Promise<Terms | undefined> {
    return termsFor(this.compiled(rule), Object.assign(contextOf({ key }), { attrs }));
  }

  /** Charges nothing, and gives nothing if the store does not answer. */
  status({ rule, key }: CounterId, known: KnownTerms = {}): Promise<CounterStatus | undefined> {
    return readStatus(this.kernel, this.compiled(rule), key, known);
  }

  /** The longest first. An index may lack some, and there may be more if it `isFull`. A `scan` goes past it. */
  async blocks({ scan }: { scan: boolean }): Promise<{ blocks: BlockedKey[]; isFull: boolean }> {
    const { store, activeRules, settings } = this.kernel;
    const rules = activeRules.all.map(({ stored }) => stored);
    const indexed = scan ? undefined : await store.recentBlocks?.(rules, settings.storeTimeout);
    const found = indexed ?? (await store.blocked(rules, settings.storeTimeout));
    return {
      blocks: found
        .filter(({ retryAfterMs }) => retryAfterMs > LEAST_BLOCK_MS)
        .sort((a, b) => b.retryAfterMs - a.retryAfterMs),
      isFull: (indexed?.length ?? 0) >= MOST_RECENT_BLOCKS,
    };
  }

  /** Adds what a scan has found to the index, if the store has one. */
  async indexBlocks(found: readonly BlockedKey[]): Promise<void> {
    const { store, activeRules, settings } = this.kernel;
    const rules = activeRules.all.map(({ stored }) => stored);
    await store.recentBlocks?.(rules, settings.storeTimeout, found);
  }

  reset({ rule, key }: CounterId): Promise<void> {
    return this.limiter.reset({ key }, { rule });
  }

  block({ rule, key }: CounterId, durationMs: number): Promise<void> {
    return this.limiter.block({ key }, durationMs, { rule });
  }

  /** Keeps the counts. The shortest block replaces the one in force, and ends before it can reach another region. */
  unblock(counter: CounterId): Promise<void> {
    return this.block(counter, LEAST_BLOCK_MS);
  }

  /** The newest first. */
  overrides(): Promise<Override[]> {
    return this.limiter.overrides();
  }

  /** The one in force: the client's own, or else the one for all clients. */
  overrideOf({ rule, key }: OverrideTarget): Override | undefined {
    // No client has the empty key.
    return this.parts.overrides?.find(rule, key ?? '');
  }

  setOverride({ rule, key }: OverrideTarget, terms: GivenTerms): Promise<Override> {
    return this.limiter.override({ rule, ...subjectOf(key), ...terms });
  }

  removeOverride({ rule, key }: OverrideTarget): Promise<boolean> {
    return this.limiter.removeOverride({ rule, ...subjectOf(key) });
  }

  /** As of the last call to the store. */
  stats(): Stats {
    return this.kernel.stats();
  }

  /** As `stats`, after a call to the store, since an idle limiter does not learn of an outage. */
  async checkHealth(): Promise<Stats> {
    const isUp = !this.store.remote || (await this.probe().catch(() => false));
    return isUp ? this.stats() : { ...this.stats(), healthy: false };
  }

  /** One entry for each middleware with the `overload` option. More can be made at any time. */
  overload(): OverloadStats[] {
    return this.parts.overloadControllers.map((controller) => controller.stats());
  }

  warnOnce(code: string, message: string): void {
    this.kernel.events.warnOnce(code, message);
  }

  /** Throws if the limiter is closed. */
  checkOpen(): void {
    this.kernel.activeRules.checkOpen();
  }

  /** The store stays open until `hook` is over. It must not reject. */
  beforeClose(hook: () => Promise<void>): void {
    this.kernel.closeHooks.push(hook);
  }

  private async probe(): Promise<boolean> {
    const [rule] = this.kernel.activeRules.all;
    if (rule !== undefined)
      return (await peek(this.kernel, chargeWithoutTerms(rule, PROBE_KEY))) !== undefined;
    await this.store.documents.read(PROBE_SPACE, [PROBE_KEY], this.store.timeout);
    return true;
  }

  private compiled(name: string): CompiledRule {
    return ruleNamed(this.kernel.activeRules.all, name);
  }
}

const admins = shared('admins', () => new WeakMap<Parts, Admin>());

/** A limiter has one Admin. Throws for anything that is no limiter. */
export function adminOf(limiter: unknown): Admin {
  const { data, error } = limiterSchema.safeParse(limiter);
  if (error !== undefined) {
    const message = `The limiter ${error.issues[0]!.message}; got ${show(limiter)}.`;
    throw new RateLimiterError('INVALID_ARGUMENT', message);
  }
  const parts = partsOf(data)!;
  return admins.get(parts) ?? admins.set(parts, new Admin(data, parts)).get(parts)!;
}
