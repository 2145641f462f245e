import {
  type KeyOptions,
  keyPartsOf,
  type NamedRule,
  shapeOf,
  type StoredCounter,
} from 'rate-limiter-limiter/admin';
import { Failure } from '../failure';
import { namedRules, type RulesFile } from '../named-rules';
import type { Connection } from './connection';
import { keysOf, possibleKeys } from './subject';
import { survey } from './survey';

export interface Selection extends KeyOptions {
  /** Absent without `--rules`. */
  readonly policy: RulesFile | undefined;
  /** Empty for all rules. */
  readonly names: readonly string[];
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

/** An app's counters in its store, as the flags choose them. */
export class Counters {
  constructor(
    readonly connection: Connection,
    readonly selection: Selection,
  ) {}

  /**
   * Where the subject is counted. Without a file that is where it is `held` now; or, for a block, which may come
   * before the first request, in every rule that holds keys that look `alike`.
   */
  async targetsOf(subject: string, reach: 'held' | 'alike'): Promise<StoredCounter[]> {
    const { names, ipv6Subnet, hashKeys } = this.selection;
    const settings = { ipv6Subnet, hashKeys };
    const named = names.length > 0;
    const declared = declaredRules(this.selection);
    if (declared !== undefined)
      return declared.flatMap((rule) =>
        keysOf(subject, keyPartsOf(rule), settings, named).map((key) => ({ rule, key })),
      );
    const keys = possibleKeys(subject, settings, named);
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
}
