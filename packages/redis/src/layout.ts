import type { StoreRule, Target } from 'rate-limiter-core';
import { isAlgorithm, type StoredKey } from 'rate-limiter-store';
import { isBlockStep } from './protocol';

const FORMAT = 1;

/** How the Lua script packs a record: a mark and five numbers, then its entries, which are mostly pairs of numbers. */
export const RECORD = { HEADER: '<Bddddd', HEADER_BYTES: 41, MARK: 241, PAIR_BYTES: 16 } as const;

/** What follows a record's key in the keys that belong to the record. */
export const SUFFIXES = {
  OVERDRAFT_SUFFIX: ':overdraft',
  CONFIRMED_SUFFIX: ':confirmed',
  LOCKOUTS_SUFFIX: ':lockouts',
  BLOCK_SUFFIX: ':block',
  HOLDERS_SUFFIX: ':holders',
  LOG_SUFFIX: ':log',
  PAGES_SUFFIX: ':log:pages',
} as const;
const {
  OVERDRAFT_SUFFIX,
  CONFIRMED_SUFFIX,
  LOCKOUTS_SUFFIX,
  BLOCK_SUFFIX,
  HOLDERS_SUFFIX,
  LOG_SUFFIX,
  PAGES_SUFFIX,
} = SUFFIXES;

const RECORD_NAME = /^\{([^}]+)\}:([^:]+):([^:]+)/;
const RESERVED = /[%{}\p{Cs}]/u;
const RESERVED_IN_KEY = /[%{}\p{Cs}]/gu;
const RESERVED_IN_RULE = /[%{}:]/g;

/** UTF-8 has no form for half of a surrogate pair, so a client would send all such halves alike. */
function escape(text: string, reserved: RegExp): string {
  return text.replace(reserved, (character) => {
    const hex = character.charCodeAt(0).toString(16).toUpperCase();
    return hex.length > 2 ? `%u${hex}` : `%${hex}`;
  });
}

function unescape(text: string): string {
  return text.replace(/%(25|3A|7B|7D)|%u(D[\dA-F]{3})/g, (_, byte?: string, half?: string) =>
    String.fromCharCode(parseInt(byte ?? half!, 16)),
  );
}

/** Reads the name of a record's key, or of a key that belongs to a record, without the prefix. */
export function parseKeyName(name: string): StoredKey | undefined {
  const [, tag = '', algorithm = '', rule = ''] = RECORD_NAME.exec(name) ?? [];
  if (!isAlgorithm(algorithm)) return undefined;
  return { rule: unescape(rule), algorithm, key: tag === '%' ? '' : unescape(tag) };
}

/** The sorted sets that an algorithm keeps beside a record. */
function setsOf({ traits }: StoreRule): string[] {
  if (traits.holdsSlots) return [HOLDERS_SUFFIX];
  return traits.history === 'hits' ? [LOG_SUFFIX, PAGES_SUFFIX] : [];
}

/** What follows a record's key in the other keys that a step may touch. A script has to declare them all. */
export function suffixesFor(rule: StoreRule, step: string): readonly string[] {
  const { overdraft, blockMs } = rule;
  const sets = setsOf(rule);
  const confirms = step === 'confirm' || step === 'forgive' || step === 'reset';
  const blocks = blockMs > 0 || confirms || isBlockStep(step);
  // A refusal reads the confirmed charges, to tell how long the wait is.
  const readsConfirmed = confirms || rule.confirms;
  if (overdraft === undefined && !blocks && !readsConfirmed) return sets;
  return [
    ...sets,
    ...(overdraft !== undefined || confirms ? [OVERDRAFT_SUFFIX] : []),
    ...(blocks ? [BLOCK_SUFFIX] : []),
    ...(readsConfirmed ? ['', ...sets].map((set) => CONFIRMED_SUFFIX + set) : []),
    ...(confirms ? [LOCKOUTS_SUFFIX] : []),
  ];
}

/** How the names of a rule's records end, and the name that was last asked for. */
interface RuleNames {
  readonly suffix: string;
  lastKey: string | undefined;
  lastName: string;
}

/** The names of our keys, as docs/formats.md gives them. The client's key is the hash tag, so its rules share a hash slot. */
export class Layout {
  readonly prefix: string;
  private readonly names = new WeakMap<StoreRule, RuleNames>();

  constructor(prefix: string) {
    this.prefix = `${prefix}v${FORMAT}:`;
  }

  keyOf({ rule, key }: Target): string {
    const names = this.namesOf(rule);
    // A busy key gets the same string each time, which a batch can look up without hashing it again.
    if (key === names.lastKey) return names.lastName;
    // Redis ignores an empty tag.
    const tag = RESERVED.test(key) ? escape(key, RESERVED_IN_KEY) : key || '%';
    names.lastKey = key;
    return (names.lastName = `${this.prefix}{${tag}${names.suffix}`);
  }

  /** Where a batch's reply is kept, in the hash slot of `key`. */
  callKey(key: string, id: string): string {
    return `${key.slice(0, key.indexOf('}', this.prefix.length))}}:call:${id}`;
  }

  /** No client's key has such a tag, because its `%` would be escaped. */
  documentKey(space: string, name: string): string {
    return `${this.prefix}{%${space}}:${escape(name, RESERVED_IN_RULE)}`;
  }

  private namesOf(rule: StoreRule): RuleNames {
    let names = this.names.get(rule);
    if (names === undefined) {
      const suffix = `}:${rule.algorithm}:${escape(rule.name, RESERVED_IN_RULE)}`;
      this.names.set(rule, (names = { suffix, lastKey: undefined, lastName: '' }));
    }
    return names;
  }
}
