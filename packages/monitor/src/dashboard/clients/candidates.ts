import type { Subject } from 'rate-limiter-core';
import { compileKey, type RequestContext } from 'rate-limiter-core/keys';
import type { CompiledRule, ParsedRule } from 'rate-limiter-core/rules';
import type { Parts } from 'rate-limiter-limiter';
import { keyParts } from '../rule-summary';
import { addressIn, isRange } from './address';
import type { Counter } from './counter';
import { isHash } from './stored-key';

/** The counters that a client may have. No store is asked. */
export interface Candidates {
  readonly counters: Counter[];
  /** The forms in which the client would stand in a combined key. */
  readonly parts: string[];
}

type Key = ParsedRule['key'];

/** A key that is missing from every subject, so that it falls back to the address. */
const ABSENT: Key = 'attr:';

function clientRules({ kernel: { activeRules } }: Parts): CompiledRule[] {
  return activeRules.all.filter((rule) => !rule.global);
}

/** Unlike a rule's own `key`, it does not count towards the warning about requests that lack their key. */
export async function storedKey(
  {
    kernel: {
      settings: { ipv6Subnet, hashKeys },
    },
  }: Parts,
  key: Key,
  context: RequestContext,
  fellBack?: WeakSet<RequestContext>,
): Promise<string> {
  return compileKey(key, { ipv6Subnet, hashKeys }, '', fellBack)(context);
}

/** `isKey` says that the text is known to be a client's key, and no secret. */
export async function candidatesOfText(engine: Parts, text: string, isKey = false): Promise<Candidates> {
  const address = addressIn(text, engine);
  const isOther = address === undefined && !isRange(text, engine);
  const keyOf = (key: Key, subject: Subject): Promise<string> =>
    storedKey(engine, key, engine.kernel.subjects.contextOf(subject));
  const found: Candidates = { counters: [], parts: [] };
  const rules = clientRules(engine);
  const countsAddresses = rules.some(({ definition }) => (definition.key ?? 'ip') === 'ip');
  const countsOthers = rules.some(({ definition }) => (definition.key ?? 'ip') !== 'ip');

  for (const rule of rules) {
    const add = (key: string, basis?: Counter['basis']): number =>
      found.counters.push({ rule, key, relation: 'own', basis });
    const parts = keyParts(rule.definition) as Key[];
    // A stored key may be pasted from a log.
    if (/^[~[]/.test(text)) add(text);
    if (parts.length > 1) add(await keyOf(rule.definition.key, text));
    for (const part of parts) {
      if (part === 'global') continue;
      const offer = (key: string, basis?: Counter['basis']): number =>
        parts.length > 1 ? found.parts.push(key) : add(key, basis);
      if (part === 'ip') {
        const basis = address !== undefined ? 'possible' : isKey && !countsOthers ? 'known' : undefined;
        offer(await keyOf(part, address ?? text), basis);
        continue;
      }
      const key = await keyOf(part, text);
      offer(key, !isOther ? undefined : isKey ? 'known' : isHash(key) ? 'possible' : undefined);
      if (address !== undefined)
        offer(await keyOf(ABSENT, { ip: address }), countsAddresses ? undefined : 'possible');
      else if (/^header:(proxy-)?authorization$/i.test(String(part)))
        offer(await keyOf(part, `Bearer ${text}`));
    }
  }
  return found;
}

/** The same key under every rule that counts by the same thing as `origin`. Without one, it may be any rule's. */
export function candidatesOfKey(engine: Parts, key: string, origin: CompiledRule | undefined): Candidates {
  const wanted = origin && keyParts(origin.definition);
  const isAlike = ({ definition }: CompiledRule): boolean => {
    const parts = keyParts(definition);
    return parts.length === wanted?.length && parts.every((part, i) => part === wanted[i]);
  };
  const rules = origin?.global ? [origin] : clientRules(engine);
  const counters = rules
    .filter((rule) => origin === undefined || isAlike(rule))
    .map((rule): Counter => ({ rule, key, relation: 'own', basis: origin && 'known' }));
  return { counters, parts: [key] };
}

/** For a subject with attributes. A part that it lacks, such as its address, is not guessed. */
export async function candidatesOfSubject(engine: Parts, subject: RequestContext): Promise<Candidates> {
  const { main } = engine.kernel.activeRules;
  // A `match` function may need a real request.
  const matching = await Promise.resolve()
    .then(() => main.matching(subject))
    .catch(() => main.rules.filter(({ definition }) => definition.match === undefined));
  async function keyIfKnown(key: Key): Promise<string | undefined> {
    const fellBack = new WeakSet<RequestContext>();
    if ([key ?? 'ip'].flat().includes('ip') && subject.address === undefined) return undefined;
    const stored = await storedKey(engine, key, subject, fellBack);
    return fellBack.has(subject) ? undefined : stored;
  }
  // A `key` function may need a real request.
  const tryKey = (key: Key): Promise<string | undefined> => keyIfKnown(key).catch(() => undefined);

  const found: Candidates = { counters: [], parts: [] };
  for (const rule of clientRules(engine)) {
    const key = await tryKey(rule.definition.key);
    const basis = matching.includes(rule) ? 'known' : undefined;
    if (key !== undefined) found.counters.push({ rule, key, relation: 'own', basis, subject });
    else
      for (const part of keyParts(rule.definition) as Key[]) {
        const stored = part === 'global' ? undefined : await tryKey(part);
        if (stored !== undefined) found.parts.push(stored);
      }
  }
  return found;
}
