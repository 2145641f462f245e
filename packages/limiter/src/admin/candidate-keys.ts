import type { Subject } from 'rate-limiter-core';
import { compileKey, contextOf, digest } from 'rate-limiter-core/keys';
import { platform } from 'rate-limiter-core/platform';
import type { ParsedRule } from 'rate-limiter-core/rules';
import { addressIn, FALLBACK_MARK, isCidr, isStoredForm } from './stored-key';

// From what an operator typed to the keys that a store holds. No store is asked, and none of the app's functions is called.

/** The app's options that decide how a key is stored. */
export interface KeyOptions {
  readonly ipv6Subnet: number;
  readonly hashKeys: 'headers' | boolean;
}

/** A stored key that typed text may mean. */
export interface CandidateKey {
  readonly key: string;
  /**
   * What the text is taken for: a `stored` key, the `address` that the rule counts by, the `value` of its key, the
   * address of a request that lacks the key (`fallback`), or the token of a `bearer` header.
   */
  readonly kind: 'stored' | 'address' | 'value' | 'fallback' | 'bearer';
  /** It is only one part of a combined key. */
  readonly isPart?: true;
}

/** Stands for a key function too, whose result is stored as an attribute's value is. */
const ANY_ATTR = 'attr:any';

/** Between them, these give every form in which a key of one part is stored. */
export const KINDS_OF_KEY: readonly string[] = ['ip', ANY_ATTR, 'header:any', 'header:authorization'];

/** By the limiter's own code, so that addresses are cut and values hashed exactly as in the app. */
function keyUnder(part: string, subject: Subject, { ipv6Subnet, hashKeys }: KeyOptions): string {
  const key = (part === 'computed' ? ANY_ATTR : part) as ParsedRule['key'];
  return compileKey(key, { ipv6Subnet, hashKeys }, '')(contextOf(subject)) as string;
}

function candidatesOfPart(text: string, part: string, options: KeyOptions): CandidateKey[] {
  if (part === 'global') return [];
  const ip = addressIn(text, options.ipv6Subnet);
  if (part === 'ip')
    return [{ key: keyUnder(part, ip ?? text, options), kind: ip === undefined ? 'value' : 'address' }];
  const found: CandidateKey[] = [{ key: keyUnder(part, text, options), kind: 'value' }];
  if (ip !== undefined) found.push({ key: keyUnder(ANY_ATTR, { ip }, options), kind: 'fallback' });
  else if (/^header:(proxy-)?authorization$/i.test(part))
    found.push({ key: keyUnder(part, `Bearer ${text}`, options), kind: 'bearer' });
  return found;
}

/** Every key that the text may mean to a rule that counts by `parts`, where a function is `'computed'`. */
export function candidateKeys(text: string, parts: readonly string[], options: KeyOptions): CandidateKey[] {
  const stored: CandidateKey[] = isStoredForm(text) ? [{ key: text, kind: 'stored' }] : [];
  const ofParts = parts.flatMap((part) => candidatesOfPart(text, part, options));
  if (parts.length === 1) return [...stored, ...ofParts];
  return [
    ...stored,
    // A string subject is the whole of a combined key.
    { key: keyUnder(ANY_ATTR, text, options), kind: 'value' },
    ...ofParts.map((candidate): CandidateKey => ({ ...candidate, isPart: true })),
  ];
}

function keyOfPart(text: string, part: string, options: KeyOptions): string {
  if (part === 'global') return part;
  // The address of a request without a key is cut to its prefix and hashed, as any other address is.
  const ip = text.startsWith(FALLBACK_MARK) ? text.slice(FALLBACK_MARK.length) : '';
  if (part !== 'ip' && (platform.isIPv4(ip) || platform.isIPv6(ip)))
    return keyUnder(ANY_ATTR, { ip }, options);
  return candidateKeys(text, [part], options)[0]!.key;
}

/** The one key that has these texts for its parts. Each is a value, or its stored form. */
export function exactKey(texts: readonly string[], parts: readonly string[], options: KeyOptions): string {
  if (parts.length === 1) return keyOfPart(texts[0]!, parts[0]!, options);
  // With hashKeys: true, the whole list is hashed in place of its parts.
  const hashesList = options.hashKeys === true;
  const ofParts = hashesList ? { ...options, hashKeys: false } : options;
  const list = JSON.stringify(parts.map((part, i) => keyOfPart(texts[i]!, part, ofParts)));
  return hashesList ? digest(list) : list;
}

/** Whether the text is a range that is no client's key as it stands, so that storing it would reach nobody. */
export function isForeignRange(text: string, ipv6Subnet: number): boolean {
  return isCidr(text) && text !== keyUnder('ip', text.split('/')[0]!, { ipv6Subnet, hashKeys: false });
}
