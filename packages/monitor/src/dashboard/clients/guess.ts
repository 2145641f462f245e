import { addressIn, type Admin, shapeOf } from 'rate-limiter-limiter/admin';
import { type Candidates, candidatesOfKey, candidatesOfSubject, candidatesOfText } from './candidates';
import { type LookupOption, mayBeCopiedSecret } from './lookup-option';
import type { Client } from './types';

/** What a client may be, by the rules and the `lookup` function alone. */
export interface Guess extends Candidates {
  readonly address: string | undefined;
  /** The hashes that rules would make of the typed text. */
  readonly hashes: readonly string[];
  readonly lookupFailed: boolean;
}

async function fromText(admin: Admin, lookup: LookupOption | undefined, text: string): Promise<Guess> {
  const typed = candidatesOfText(admin, text);
  const hashes = typed.counters
    .map(({ key }) => key)
    .filter((key) => shapeOf(key) === 'digest' && key !== text);
  const address = addressIn(text, admin.keyOptions.ipv6Subnet);
  const subject = await lookup?.subjectOf(text);
  if (typeof subject !== 'object') return { ...typed, address, hashes, lookupFailed: subject === 'failed' };

  const looked = candidatesOfSubject(admin, subject);
  for (const counter of looked.counters)
    if (mayBeCopiedSecret(counter.key, text, subject)) counter.basis = undefined;
  return {
    // The function's counters come last, so that they replace those of the text, which lack the attributes.
    counters: [...typed.counters, ...looked.counters],
    parts: [...typed.parts, ...looked.parts],
    address: address ?? subject.address,
    hashes,
    lookupFailed: false,
  };
}

async function fromKey(
  admin: Admin,
  lookup: LookupOption | undefined,
  key: string,
  rule: string | null,
): Promise<Guess> {
  const origin = admin.rules().find(({ name }) => name === rule);
  const address = addressIn(key.replace(/^~ip:/, ''), admin.keyOptions.ipv6Subnet);
  const isClear = !origin?.global && !/^[~[]/.test(key);
  const candidates =
    origin === undefined && address !== undefined && isClear
      ? candidatesOfText(admin, key)
      : candidatesOfKey(admin, key, origin);
  // A key in clear is what an operator would type, so the function may know its plan.
  const subject = isClear ? await lookup?.subjectOf(key) : undefined;
  const looked = typeof subject === 'object' ? candidatesOfSubject(admin, subject).counters : [];
  for (const counter of candidates.counters)
    counter.terms = looked.find(
      (each) => each.rule.name === counter.rule.name && each.key === counter.key,
    )?.terms;
  return { ...candidates, address, hashes: [], lookupFailed: subject === 'failed' };
}

export function guessAt(admin: Admin, lookup: LookupOption | undefined, client: Client): Promise<Guess> {
  return 'text' in client
    ? fromText(admin, lookup, client.text)
    : fromKey(admin, lookup, client.key, client.rule);
}
