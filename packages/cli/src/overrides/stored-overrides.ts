import type { StoreContract } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import { nearest } from 'rate-limiter-core/options';
import { Overrides, readRuleDirectory, type RuleDescription } from 'rate-limiter-overrides';
import { Failure } from '../failure';
import { type Connection, TIMEOUT_MS } from '../keys/connection';
import { keyParts } from '../keys/counters';
import type { KeySettings } from '../keys/subject';
import { namedRules } from '../named-rules';

/** The overrides in an app's store, and what is known of the rules that they belong to. */
export class StoredOverrides {
  readonly overrides: Overrides;
  private readonly store: StoreContract;

  constructor(
    readonly connection: Connection,
    private readonly file: (KeySettings & { readonly policy: Policy }) | undefined,
  ) {
    this.store = connection.createStore() as StoreContract;
    this.overrides = Overrides.of(this.store);
  }

  /** The rules of the apps that have read overrides from this store lately. */
  appRules(): Promise<RuleDescription[]> {
    return readRuleDirectory(this.store.documents, TIMEOUT_MS);
  }

  /** What an app says of a rule goes before the file, because it has the app's own settings. */
  async rule(name: string): Promise<RuleDescription & { readonly inUse: boolean }> {
    const ofApps = (await this.appRules()).map((rule) => ({ ...rule, inUse: true }));
    const rules = [...ofApps, ...this.fileRules().map((rule) => ({ ...rule, inUse: false }))];
    const rule = rules.find((each) => each.name === name);
    if (rule !== undefined) return rule;
    if (rules.length === 0) {
      throw new Failure(
        `No app has read overrides from ${this.connection.name} ${this.connection.scope}. Start the app with the option ` +
          'overrides: true. To set one before that, give --rules FILE.',
      );
    }
    const names = [...new Set(rules.map((each) => each.name))];
    const guess = nearest(name, names);
    const advice = guess
      ? `Did you mean "${guess}"?`
      : `The rules are ${names.map((each) => `"${each}"`).join(', ')}.`;
    throw new Failure(`There is no rule "${name}". ${advice}`);
  }

  private fileRules(): RuleDescription[] {
    if (this.file === undefined) return [];
    const { policy, ipv6Subnet, hashKeys } = this.file;
    return namedRules(policy).map((rule) => ({
      name: rule.name,
      algorithm: rule.algorithm,
      key: keyParts(rule),
      // A rules file's default key is nearly always an HTTP client's address.
      addressesOnly: keyParts(rule).join() === 'ip',
      ipv6Subnet,
      hashKeys,
    }));
  }
}
