import { isDeepStrictEqual } from 'node:util';
import {
  addressIn,
  type Admin,
  type CandidateKey,
  candidateKeys,
  isWideRange,
  type RuleInfo,
  shapeOf,
  type SubjectKeys,
} from 'rate-limiter-limiter/admin';
import type { Counter } from './counter';

/** The counters that a client may have. No store is asked. */
export interface Candidates {
  readonly counters: Counter[];
  /** The forms in which the client would stand in a combined key. */
  readonly parts: readonly string[];
}

function clientRules(admin: Admin): RuleInfo[] {
  return admin.rules().filter((rule) => !rule.global);
}

function countsAddresses({ keyParts }: RuleInfo): boolean {
  return keyParts.join() === 'ip';
}

/** `isKey` says that the text is known to be a client's key, and no secret. */
export function candidatesOfText(admin: Admin, text: string, isKey = false): Candidates {
  const rules = clientRules(admin);
  const isOther =
    addressIn(text, admin.keyOptions.ipv6Subnet) === undefined &&
    !isWideRange(text, admin.keyOptions.ipv6Subnet);
  function basisOf(rule: RuleInfo, { kind, key }: CandidateKey): Counter['basis'] {
    if (kind === 'address') return 'possible';
    if (kind === 'fallback') return rules.some(countsAddresses) ? undefined : 'possible';
    if (kind !== 'value' || rule.keyParts.length > 1) return undefined;
    if (countsAddresses(rule)) return isKey && rules.every(countsAddresses) ? 'known' : undefined;
    if (!isOther) return undefined;
    return isKey ? 'known' : shapeOf(key) === 'digest' ? 'possible' : undefined;
  }

  const counters: Counter[] = [];
  const parts: string[] = [];
  for (const rule of rules) {
    for (const candidate of candidateKeys(text, rule.keyParts, admin.keyOptions)) {
      if (candidate.isPart) parts.push(candidate.key);
      else counters.push({ rule, key: candidate.key, relation: 'own', basis: basisOf(rule, candidate) });
    }
  }
  return { counters, parts };
}

/** The same key under every rule that counts by the same thing as `origin`. Without one, it may be any rule's. */
export function candidatesOfKey(admin: Admin, key: string, origin: RuleInfo | undefined): Candidates {
  // Two functions count by the same thing only if they are the same function.
  const partsOf = ({ definition }: RuleInfo): unknown[] => [definition.key ?? 'ip'].flat();
  const counters = (origin?.global ? [origin] : clientRules(admin))
    .filter((rule) => origin === undefined || isDeepStrictEqual(partsOf(rule), partsOf(origin)))
    .map((rule): Counter => ({ rule, key, relation: 'own', basis: origin && 'known' }));
  return { counters, parts: [key] };
}

export function candidatesOfSubject(admin: Admin, subject: SubjectKeys): Candidates {
  if (subject.text !== undefined) return candidatesOfText(admin, subject.text, true);
  if (subject.storedKey !== undefined) return candidatesOfKey(admin, subject.storedKey, undefined);
  const counters = subject.counters.map(({ matches, ...counter }): Counter => ({
    ...counter,
    relation: 'own',
    basis: matches ? 'known' : undefined,
  }));
  return { counters, parts: subject.parts };
}
