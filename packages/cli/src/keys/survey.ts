import { type KeyShape, type NamedRule, shapeOf, standInRule } from 'rate-limiter-limiter/admin';
import { Failure } from '../failure';
import type { Connection } from './connection';

/** What the stored keys tell of a rule. */
interface StoredRule {
  readonly rule: NamedRule;
  readonly shapes: Set<KeyShape>;
  /** Those of the wanted keys that it holds. */
  readonly held: Set<string>;
}

const MOST_RULES = 1000;

function firstOf(stored: Parameters<typeof standInRule>[0], connection: Connection): StoredRule {
  const rule = standInRule(stored);
  if (rule !== undefined) return { rule, shapes: new Set(), held: new Set() };
  throw new Failure(
    `${connection.name} holds a rule whose name cannot be used: "${stored.rule.slice(0, 60)}". Name the others with --rule.`,
  );
}

/** Finds the rules of an app that has no rules file. With no `names`, all of them. */
export async function survey(
  connection: Connection,
  names: readonly string[],
  wantedKeys: readonly string[],
): Promise<StoredRule[]> {
  const rules = new Map<string, StoredRule>();
  for await (const page of connection.admin.storedKeys()) {
    for (const stored of page) {
      const { rule: name, algorithm, key } = stored;
      if (names.length > 0 && !names.includes(name)) continue;
      const id = `${name} ${algorithm}`;
      const found = rules.get(id) ?? firstOf(stored, connection);
      if (rules.set(id, found).size > MOST_RULES) {
        throw new Failure(
          `${connection.name} holds more than 1,000 rules ${connection.scope}. Name some with --rule.`,
        );
      }
      found.shapes.add(shapeOf(key));
      if (wantedKeys.includes(key)) found.held.add(key);
    }
  }
  return [...rules.keys()].sort().map((id) => rules.get(id)!);
}
