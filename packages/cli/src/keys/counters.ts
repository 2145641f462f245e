import type { BlockedKey, Limiter, Rule } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import { dormantFields } from 'rate-limiter-core/rules';
import { createLimiter } from 'rate-limiter-limiter';
import { Failure } from '../failure';
import { type NamedRule, namedRules } from '../named-rules';
import { type Connection, StoreFault, TIMEOUT_MS } from './connection';
import { type KeySettings, keysOf, possibleKeys, shapeOf } from './subject';
import { survey } from './survey';

export interface Target {
  readonly rule: NamedRule;
  readonly key: string;
}

export interface Selection extends KeySettings {
  /** Absent without `--rules`. */
  readonly policy: Policy | undefined;
  /** Empty for all rules. */
  readonly names: readonly string[];
}

export function keyParts({ key = 'ip' }: NamedRule): string[] {
  return [key].flat() as string[];
}

/** The chosen rules of the file, if there is a file. */
export function declaredRules({ policy, names }: Selection): NamedRule[] | undefined {
  if (policy === undefined) return undefined;
  const rules = namedRules(policy);
  const unknown = names.find((name) => !rules.some((rule) => rule.name === name));
  if (unknown === undefined) return rules.filter(({ name }) => names.length === 0 || names.includes(name));
  const known = rules.map(({ name }) => `"${name}"`).join(', ') || 'none';
  throw new Failure(`The rules file has no rule "${unknown}". It has ${known}.`);
}

/** A rule's own `onStoreError` would answer from this process's memory, and dormant fields would ask for overrides. */
function forInspection(rule: NamedRule): Rule {
  const leftOut = ['onStoreError', ...dormantFields(rule)];
  return { ...rule, ...Object.fromEntries(leftOut.map((field) => [field, undefined])) } as Rule;
}

/** An app's counters in its store, reached through limiters like its own. */
export class Counters {
  constructor(
    readonly connection: Connection,
    readonly selection: Selection,
  ) {}

  /**
   * Where the subject is counted. Without a file that is where it is `held` now; or, for a block, which may come
   * before the first request, in every rule that holds keys that look `alike`.
   */
  async targetsOf(subject: string, reach: 'held' | 'alike'): Promise<Target[]> {
    const { names, ipv6Subnet, hashKeys } = this.selection;
    const settings = { ipv6Subnet, hashKeys };
    const named = names.length > 0;
    const declared = declaredRules(this.selection);
    if (declared !== undefined) {
      const keys = await Promise.all(
        declared.map((rule) => keysOf(subject, keyParts(rule), settings, named)),
      );
      return declared.flatMap((rule, i) => keys[i]!.map((key) => ({ rule, key })));
    }
    const keys = await possibleKeys(subject, settings, named);
    return (await survey(this.connection, names, keys)).flatMap(({ rule, held, shapes }) =>
      keys
        .filter((key) => (reach === 'held' ? held.has(key) : shapes.has(shapeOf(key))))
        .map((key) => ({ rule, key })),
    );
  }

  async rules(): Promise<NamedRule[]> {
    const { names } = this.selection;
    return (
      declaredRules(this.selection) ?? (await survey(this.connection, names, [])).map(({ rule }) => rule)
    );
  }

  /** The longest first. */
  async blocked(rules: readonly NamedRule[]): Promise<BlockedKey[]> {
    // A store can hold one name under two algorithms, and a limiter cannot.
    const groups: NamedRule[][] = [];
    for (const rule of rules) {
      const group = groups.find((each) => each.every(({ name }) => name !== rule.name));
      if (group === undefined) groups.push([rule]);
      else group.push(rule);
    }
    const blocks: BlockedKey[][] = [];
    for (const group of groups) blocks.push(await this.using(group, (limiter) => limiter.blocked()));
    return blocks.flat().sort((a, b) => b.retryAfterMs - a.retryAfterMs);
  }

  /** `work` throws a `StoreFault` for a decision that is degraded; the store's own reason replaces it. */
  async using<T>(rules: readonly NamedRule[], work: (limiter: Limiter) => Promise<T>): Promise<T> {
    const limiter = createLimiter({
      rules: rules.map(forInspection),
      store: this.connection.createStore(),
      storeTimeout: TIMEOUT_MS,
      onStoreError: 'refuse',
    });
    let cause: Error | undefined;
    limiter.on('storeError', (error) => (cause = error));
    try {
      return await work(limiter);
    } catch (error) {
      throw error instanceof StoreFault && cause !== undefined ? cause : error;
    } finally {
      await limiter.close();
    }
  }
}
