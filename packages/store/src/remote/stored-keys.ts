import { type BlockedKey, counterId, type StoreRule } from 'rate-limiter-core';
import { ALGORITHM_NAMES, type AlgorithmName } from 'rate-limiter-core/algorithms';

/** A key that has state in a store, under a rule that this process may not know. */
export interface StoredKey {
  readonly rule: string;
  readonly algorithm: AlgorithmName;
  readonly key: string;
}

export interface StoredBlock extends StoredKey {
  readonly blockedMs: number;
}

/** A listing, a page at a time. An entry may come more than once. */
export type Pages<T> = AsyncIterable<T[]>;

/** A store also holds documents and other things that are no counters. */
export function isAlgorithm(name: string): name is AlgorithmName {
  return (ALGORITHM_NAMES as readonly string[]).includes(name);
}

/** The result finds the one of `rules` that a key is stored under. */
export function ruleFinder(rules: readonly StoreRule[]): (stored: StoredKey) => StoreRule | undefined {
  const byId = new Map(rules.map((rule) => [`${rule.algorithm} ${rule.name}`, rule]));
  return ({ algorithm, rule }) => byId.get(`${algorithm} ${rule}`);
}

/** The blocks under these rules, each once. */
export async function blocksUnder(
  rules: readonly StoreRule[],
  pages: Pages<StoredBlock>,
): Promise<BlockedKey[]> {
  const ruleOf = ruleFinder(rules);
  const found = new Map<string, BlockedKey>();
  for await (const page of pages)
    for (const { rule, key, blockedMs } of page.filter(ruleOf))
      found.set(counterId(rule, key), { rule, key, retryAfterMs: blockedMs });
  return [...found.values()];
}
