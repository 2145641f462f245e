import type { RequestContext } from 'rate-limiter-core/keys';
import type { Parts } from 'rate-limiter-limiter';
import { addressIn } from './address';
import { type Candidates, candidatesOfKey, candidatesOfSubject, candidatesOfText } from './candidates';
import { type LookupOption, mayBeCopiedSecret } from './lookup-option';
import { isHash } from './stored-key';
import type { Client } from './types';

/** What a client may be, by the rules and the `lookup` function alone. */
export interface Guess extends Candidates {
  /** The client as the deny and exempt lists see it, if its address is known. */
  readonly address: RequestContext | undefined;
  /** The hashes that rules would make of the typed text. */
  readonly hashes: readonly string[];
  readonly lookupFailed: boolean;
}

function addressOf(engine: Parts, text: string): RequestContext | undefined {
  const ip = addressIn(text, engine);
  return ip === undefined ? undefined : engine.kernel.subjects.contextOf({ ip });
}

async function candidatesOf(engine: Parts, subject: RequestContext): Promise<Candidates> {
  if (subject.text !== undefined) return candidatesOfText(engine, subject.text, true);
  if (subject.storedKey !== undefined) return candidatesOfKey(engine, subject.storedKey, undefined);
  return candidatesOfSubject(engine, subject);
}

async function fromText(engine: Parts, lookup: LookupOption | undefined, text: string): Promise<Guess> {
  const typed = await candidatesOfText(engine, text);
  const hashes = typed.counters.map(({ key }) => key).filter((key) => isHash(key) && key !== text);
  const address = addressOf(engine, text);
  const subject = await lookup?.subjectOf(text);
  if (typeof subject !== 'object') return { ...typed, address, hashes, lookupFailed: subject === 'failed' };

  const looked = await candidatesOf(engine, subject);
  for (const counter of looked.counters)
    if (mayBeCopiedSecret(counter.key, text, subject)) counter.basis = undefined;
  return {
    // The function's counters come last, so that they replace those of the text, which lack the attributes.
    counters: [...typed.counters, ...looked.counters],
    parts: [...typed.parts, ...looked.parts],
    address: address ?? (subject.address === undefined ? undefined : subject),
    hashes,
    lookupFailed: false,
  };
}

async function fromKey(
  engine: Parts,
  lookup: LookupOption | undefined,
  key: string,
  rule: string | null,
): Promise<Guess> {
  const origin = engine.kernel.activeRules.all.find(({ name }) => name === rule);
  const address = addressOf(engine, key.replace(/^~ip:/, ''));
  const isClear = !origin?.global && !/^[~[]/.test(key);
  const candidates =
    origin === undefined && address !== undefined && isClear
      ? await candidatesOfText(engine, key)
      : candidatesOfKey(engine, key, origin);
  // A key in clear is what an operator would type, so the function may know its plan.
  const subject = isClear ? await lookup?.subjectOf(key) : undefined;
  const looked = typeof subject === 'object' ? (await candidatesOf(engine, subject)).counters : [];
  for (const counter of candidates.counters)
    counter.subject = looked.find((each) => each.rule === counter.rule && each.key === counter.key)?.subject;
  return { ...candidates, address, hashes: [], lookupFailed: subject === 'failed' };
}

export function guessAt(engine: Parts, lookup: LookupOption | undefined, client: Client): Promise<Guess> {
  return 'text' in client
    ? fromText(engine, lookup, client.text)
    : fromKey(engine, lookup, client.key, client.rule);
}
