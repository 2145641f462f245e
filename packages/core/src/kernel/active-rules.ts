import { RateLimiterError } from '../errors';
import { embeddedIPv4 } from '../keys/address';
import { AddressSet } from '../keys/address-set';
import type { RequestContext } from '../keys/request-context';
import type { CompiledRule, RuleSettings } from '../rules/compiled-rule';
import { checkFallbackRulesApply, checkRuleFits } from '../rules/limiter-fit';
import { RuleSet } from '../rules/rule-set';
import type { ParsedRule } from '../rules/schema';
import type { StoreContract } from '../store';
import type { Events } from './events';
import { RuleWarnings } from './rule-warnings';
import type { Policy, Settings } from './settings';

interface AddressLists {
  readonly exempt: AddressSet | undefined;
  readonly deny: AddressSet | undefined;
}

function addressSet(...lists: (readonly string[] | undefined)[]): AddressSet | undefined {
  const texts = lists.flatMap((list) => list ?? []);
  return texts.length > 0 ? new AddressSet(texts) : undefined;
}

/** An address that is lost may be any, and a client must not get past the list by hiding its own. */
function isDenied({ address, reader, request }: RequestContext, deny: AddressSet): boolean {
  if (address === undefined) return reader.whyAddressIsLost?.(request) !== undefined;
  return deny.has(address) || deny.has(embeddedIPv4(address));
}

export function closedError(): RateLimiterError {
  return new RateLimiterError('LIMITER_CLOSED', 'The limiter was closed.');
}

/** One limiter's rules in force, and its claim to their names on the store. */
export class ActiveRules {
  main!: RuleSet;
  /** Of the stored rules in force. */
  version: number | undefined;
  /** Grows with each change of the rules. */
  revision = 0;
  private lists!: AddressLists;
  /** A request that began under earlier rules keeps their lists too. */
  private readonly listsOfSet = new WeakMap<RuleSet, AddressLists>();
  private readonly scoped: RuleSet[] = [];
  private readonly claimed = new Set<string>();
  private readonly mainWarnings: RuleWarnings;
  private readonly scopeWarnings = new Map<string, RuleWarnings>();
  private closed = false;

  constructor(
    policy: Policy,
    private readonly store: StoreContract,
    private readonly settings: Settings & RuleSettings,
    private readonly events: Events,
    private readonly onChange: () => void,
  ) {
    this.mainWarnings = new RuleWarnings(events);
    this.apply(policy);
  }

  get exempt(): AddressSet | undefined {
    return this.lists.exempt;
  }

  get deny(): AddressSet | undefined {
    return this.lists.deny;
  }

  get sets(): RuleSet[] {
    return [this.main, ...this.scoped];
  }

  /** One rule of each name, those of routes included. */
  get all(): CompiledRule[] {
    const rules = this.sets.flatMap((set) => set.rules);
    return [...new Map(rules.map((rule) => [`${rule.stored.algorithm} ${rule.name}`, rule])).values()];
  }

  /** The list that decides for this request in place of the rules. Its address is read only if there is a list. */
  listOf(context: RequestContext, rules: RuleSet = this.main): 'deny' | 'exempt' | undefined {
    const { deny, exempt } = rules === this.main ? this.lists : (this.listsOfSet.get(rules) ?? this.lists);
    if (deny !== undefined && isDenied(context, deny)) return 'deny';
    return exempt?.has(context.address) ? 'exempt' : undefined;
  }

  apply({ rules, exempt, deny, version }: Policy): void {
    const { settings } = this;
    this.replace(
      rules,
      { exempt: addressSet(settings.exempt, exempt), deny: addressSet(settings.deny, deny) },
      version,
    );
  }

  /** Keeps the lists. */
  update(definitions: readonly ParsedRule[]): void {
    this.replace(definitions, this.lists, undefined);
  }

  private replace(
    definitions: readonly ParsedRule[],
    lists: AddressLists,
    version: number | undefined,
  ): void {
    this.checkOpen();
    const main = new RuleSet(definitions, this.ruleSettings(this.mainWarnings));
    this.check(main);
    checkFallbackRulesApply(definitions, this.settings);
    [this.main, this.lists, this.version] = [main, lists, version];
    this.listsOfSet.set(main, lists);
    this.release();
    for (const set of this.sets) this.claim(set);
    this.onChange();
    // Last, because a warning's listener may use the limiter.
    this.mainWarnings.review(definitions);
  }

  /** Rules that stand in for the main ones on a route. */
  addScope(scope: string, definitions: readonly ParsedRule[]): RuleSet {
    // A route's GET and HEAD come here separately, and are one rule to the user.
    const warnings = this.scopeWarnings.get(scope) ?? new RuleWarnings(this.events);
    const set = new RuleSet(definitions, this.ruleSettings(warnings), scope);
    // A request that is still in flight gets its answer, but the names may be another limiter's by now.
    if (this.closed) return set;
    this.check(set);
    this.claim(set);
    this.scoped.push(set);
    this.scopeWarnings.set(scope, warnings);
    this.onChange();
    return set;
  }

  checkOpen(): void {
    if (this.closed) throw closedError();
  }

  close(): void {
    this.closed = true;
    this.release();
  }

  private ruleSettings({ monitorKey, warnOnce }: RuleWarnings): RuleSettings {
    return { ...this.settings, monitorKey, warnOnce };
  }

  private release(): void {
    for (const name of this.claimed) this.store.names.delete(name);
    this.claimed.clear();
  }

  private check({ rules }: RuleSet): void {
    this.store.acceptTogether?.(rules.map(({ stored }) => stored));
    for (const rule of rules) {
      checkRuleFits(rule.definition, this.settings);
      this.store.accept?.(rule.stored);
      if (this.store.names.has(rule.name) && !this.claimed.has(rule.name)) {
        const message =
          `Another limiter on this store has a rule named ${JSON.stringify(rule.name)}, and they would share ` +
          'its counts. Give each rule its own "name", or pass { limiter } to share one budget. ' +
          'If a hot reload in development ran this code again, call close() on the old limiter first, ' +
          'or keep the limiter on globalThis and reuse it.';
        throw new RateLimiterError('DUPLICATE_RULE', message, { option: 'name' });
      }
    }
  }

  private claim({ rules }: RuleSet): void {
    this.revision++;
    for (const { name } of rules) {
      this.claimed.add(name);
      this.store.names.add(name);
    }
  }
}
