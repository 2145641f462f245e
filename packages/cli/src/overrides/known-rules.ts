import { nearest } from 'rate-limiter-core/options';
import { type AppRule, type KeyOptions, keyPartsOf } from 'rate-limiter-limiter/admin';
import { Failure } from '../failure';
import type { Connection } from '../keys/connection';
import { namedRules, type RulesFile } from '../named-rules';

/** An app's store, and the rules of the file that the command line names. */
export interface Place extends Connection {
  readonly fileRules: readonly AppRule[];
}

export function rulesIn(file: RulesFile, options: KeyOptions): AppRule[] {
  return namedRules(file).map((rule) => ({
    name: rule.name,
    algorithm: rule.algorithm,
    key: keyPartsOf(rule),
    // A rules file's default key is nearly always an HTTP client's address.
    addressesOnly: keyPartsOf(rule).join() === 'ip',
    ...options,
  }));
}

/** What an app says of a rule goes before the file, because it has the app's own settings. */
export async function knownRule(place: Place, name: string): Promise<AppRule & { readonly inUse: boolean }> {
  const ofApps = await place.admin.appRules();
  const rules = [...ofApps, ...place.fileRules];
  const rule = rules.find((each) => each.name === name);
  if (rule !== undefined) return { ...rule, inUse: ofApps.includes(rule) };
  if (rules.length === 0) {
    throw new Failure(
      `No app has read overrides from ${place.name} ${place.scope}. Start the app with the option ` +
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
