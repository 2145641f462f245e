import type { Attrs, Subject } from 'rate-limiter-core';
import { type Kernel, readAttrs } from 'rate-limiter-core/kernel';
import { compileKey, type RequestContext } from 'rate-limiter-core/keys';
import type { ParsedRule } from 'rate-limiter-core/rules';
import { infoOf, type RuleInfo } from './rule-info';
import { type Terms, termsFor } from './terms';

/** A subject's counter under one rule. */
export interface SubjectCounter {
  readonly rule: RuleInfo;
  readonly key: string;
  /** Whether the rule's `match` is known to fit the subject. */
  readonly matches: boolean;
  readonly terms: Terms | undefined;
}

/** What the rules make of a subject. A part of a key that it lacks, such as its address, is not guessed. */
export interface SubjectKeys {
  /** A string or `{ key }` subject has one of these, and no counters. */
  readonly text: string | undefined;
  readonly storedKey: string | undefined;
  readonly attrs: Attrs;
  readonly address: string | undefined;
  readonly counters: readonly SubjectCounter[];
  /** The known parts of the combined keys that it has only in part. */
  readonly parts: readonly string[];
}

/** Unlike a rule's own `key`, it does not count towards the warning about requests that lack their key. */
async function keyIfKnown(
  { settings: { ipv6Subnet, hashKeys } }: Kernel,
  key: ParsedRule['key'],
  subject: RequestContext,
): Promise<string | undefined> {
  const fellBack = new WeakSet<RequestContext>();
  try {
    if ([key ?? 'ip'].flat().includes('ip') && subject.address === undefined) return undefined;
    const stored = await compileKey(key, { ipv6Subnet, hashKeys }, '', fellBack)(subject);
    return fellBack.has(subject) ? undefined : stored;
  } catch {
    // A `key` function may need a real request.
    return undefined;
  }
}

export async function keysOfSubject(kernel: Kernel, given: Subject): Promise<SubjectKeys> {
  const subject = kernel.subjects.contextOf(given);
  await readAttrs(subject, kernel.settings);
  const { main, all } = kernel.activeRules;
  // A `match` function may need a real request.
  const matching = await Promise.resolve()
    .then(() => main.matching(subject))
    .catch(() => main.rules.filter(({ definition }) => definition.match === undefined));

  const counters: SubjectCounter[] = [];
  const parts: string[] = [];
  for (const rule of all.filter(({ global }) => !global && !subject.bare)) {
    const key = await keyIfKnown(kernel, rule.definition.key, subject);
    if (key !== undefined) {
      const terms = await termsFor(rule, subject);
      counters.push({ rule: infoOf(rule), key, matches: matching.includes(rule), terms });
      continue;
    }
    for (const part of [rule.definition.key].flat()) {
      const stored = part === 'global' ? undefined : await keyIfKnown(kernel, part, subject);
      if (stored !== undefined) parts.push(stored);
    }
  }
  const { text, storedKey, attrs, address } = subject;
  return { text, storedKey, attrs, address: address?.toString(), counters, parts };
}
