// From what an operator typed or clicked to the counters that it names.
import {
  addressIn,
  type Admin,
  candidateKeys,
  FALLBACK_MARK,
  isWideRange,
  KINDS_OF_KEY,
  shapeOf,
  type Terms,
} from 'rate-limiter-limiter/admin';
import type { CounterId } from '../figures/types';
import { type LookupOption, mayBeCopiedSecret } from './lookup-option';
import { inTurns } from './stored';
import type { Client } from './types';

/** No counter in it has typed text for a key, unless that is a key already: the text may be a secret. */
export interface Named {
  /** Those that the text is the key of. */
  counters: CounterId[];
  /** Those of the `lookup` function's subject, with the terms that it has now. */
  given: (CounterId & { terms: Terms | undefined })[];
  /** Those that it would have as an address or a header's value. They are safe to store. */
  possible: CounterId[];
  /** Its forms as a part of a combined key. */
  parts: string[];
  /** Its forms as the key of a refusal that no rule made. */
  forms: string[];
  address: string | undefined;
  lookupFailed: boolean;
}

type IsSeen = (counter: CounterId) => boolean;

async function inUse(admin: Admin, counters: CounterId[], isSeen: IsSeen): Promise<CounterId[]> {
  const found = await inTurns(
    counters,
    async (counter) =>
      isSeen(counter) ||
      admin.overrideOf(counter)?.key === counter.key ||
      (await admin.status(counter))?.isStored,
  );
  return counters.filter((_, i) => found[i]);
}

async function namedByText(admin: Admin, text: string, isSeen: IsSeen): Promise<Named> {
  const { keyOptions } = admin;
  const address = addressIn(text, keyOptions.ipv6Subnet);
  const candidates = admin
    .rules()
    .flatMap(({ name, keyParts }) =>
      candidateKeys(text, keyParts, keyOptions).map((each) => ({ ...each, rule: name, keyParts })),
    )
    .filter(({ rule }) => !admin.rule(rule).global);
  const whole = candidates.filter(({ isPart }) => !isPart);
  const isHash = ({ key }: CounterId): boolean => shapeOf(key) === 'digest' && key !== text;
  const hashed = await inUse(admin, whole.filter(isHash), isSeen);
  const clear = whole.filter((each) => !isHash(each));
  // If the text's hash is a key, the text is a secret, and it is not even sent to the store to be read.
  const isSecret = hashed.length > 0 && address === undefined;
  const possible = whole.filter(({ kind, key, keyParts }) =>
    address === undefined
      ? kind === 'value' && shapeOf(key) === 'digest' && keyParts.length === 1 && keyParts[0] !== 'ip'
      : kind === (whole.some((each) => each.kind === 'address') ? 'address' : 'fallback'),
  );
  return {
    counters: [...hashed, ...(isSecret ? clear.filter(isSeen) : await inUse(admin, clear, isSeen))],
    given: [],
    possible: isWideRange(text, keyOptions.ipv6Subnet) ? [] : possible,
    parts: candidates.filter(({ isPart }) => isPart).map(({ key }) => key),
    forms: KINDS_OF_KEY.flatMap((part) => candidateKeys(text, [part], keyOptions)).map(({ key }) => key),
    address,
    lookupFailed: false,
  };
}

function namedByKey({ keyOptions }: Admin, { rule, key }: CounterId): Named {
  const address = addressIn(key.replace(FALLBACK_MARK, ''), keyOptions.ipv6Subnet);
  return {
    counters: [{ rule, key }],
    given: [],
    possible: [],
    parts: [key],
    forms: [key],
    address,
    lookupFailed: false,
  };
}

export async function namedBy(
  admin: Admin,
  lookup: LookupOption | undefined,
  client: Client,
  isSeen: IsSeen,
): Promise<Named> {
  const isTyped = 'text' in client;
  const text = isTyped ? client.text : client.key;
  const rule = isTyped ? undefined : admin.rules().find(({ name }) => name === client.rule);
  const named = rule
    ? namedByKey(admin, { rule: rule.name, key: text })
    : await namedByText(admin, text, isSeen);

  // A key in clear is what an operator would type, so the function may know its plan.
  const subject =
    isTyped || !(rule?.global || /^[~[]/.test(text)) ? await lookup?.subjectOf(text) : undefined;
  if (typeof subject !== 'object') return { ...named, lookupFailed: subject === 'failed' };
  if (subject.text !== undefined || subject.storedKey !== undefined) {
    if (subject.storedKey === text) return named;
    // A string is the key under every rule, but it is no address unless every rule counts by one.
    const own = await namedByText(admin, subject.text ?? subject.storedKey!, () => true);
    const rules = admin.rules().filter(({ global }) => !global);
    const counted = rules.filter(
      ({ keyParts }) => (keyParts.join() === 'ip') === (own.address !== undefined),
    );
    const given = (counted.length > 0 ? counted : rules)
      .flatMap(({ name }) => own.counters.find((each) => each.rule === name) ?? [])
      .map(({ rule, key }) => ({ rule, key: subject.storedKey ?? key, terms: undefined }));
    return { ...named, given, parts: [...named.parts, ...own.parts] };
  }

  const isNamed = ({ rule, key }: CounterId): boolean =>
    named.counters.some((each) => each.rule === rule && each.key === key);
  const given = subject.counters
    .map(({ rule, key, terms }) => ({ rule: rule.name, key, terms }))
    .filter((each) => isNamed(each) || !mayBeCopiedSecret(each.key, text, subject));
  // The function may have taken a clicked key for something else, such as a user's number for an account's.
  if (rule !== undefined && !given.some(isNamed)) return named;
  return {
    ...named,
    given,
    parts: [...named.parts, ...subject.parts],
    address: named.address ?? subject.address,
  };
}
