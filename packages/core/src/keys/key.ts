import { createHash } from 'node:crypto';
import { RateLimiterError } from '../errors';
import { adopt, after, mapAll, type MaybePromise } from '../maybe-promise';
import type { ParsedRule } from '../rules/schema';
import { clientOf } from './address';
import type { Visit } from './visit';

// Keys are stored in Redis, so these forms are part of its format. Those that we make up start with `~`,
// and a client's own `~` is doubled, so no value can pose as another client's address or digest.

export interface KeySettings {
  readonly ipv6Subnet: number;
  readonly hashKeys: 'headers' | boolean;
}

type KeyOf = (visit: Visit) => MaybePromise<string>;
type KeyPart = Exclude<NonNullable<ParsedRule['key']>, unknown[]>;

const LONGEST_KEY = 128;
const GLOBAL_KEY = 'global';

function digest(text: string): string {
  // UTF-8 has no form for half of a surrogate pair, so all such halves would hash alike.
  const encoding = /\p{Cs}/u.test(text) ? 'utf16le' : 'utf8';
  return `~h:${createHash('sha256').update(text, encoding).digest('base64url').slice(0, 22)}`;
}

function plain(text: string): string {
  if (text.length > LONGEST_KEY) return digest(text);
  return text.startsWith('~') ? `~${text}` : text;
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null || typeof value === 'function') return '';
  // A request body can put an object where a name was expected; it must not become a key of its own each time.
  if (typeof value === 'object' && !Array.isArray(value) && value.toString === Object.prototype.toString) {
    throw new RateLimiterError('INVALID_RESULT', 'A key must be text or a number; got an object.', {
      option: 'key',
    });
  }
  return String(value);
}

function compilePart(part: KeyPart, { ipv6Subnet, hashKeys }: KeySettings): KeyOf {
  const client = (visit: Visit): string => {
    const { address } = visit;
    return address === undefined ? '~unknown' : clientOf(address, ipv6Subnet);
  };
  const orClient = (visit: Visit, value: unknown, store: (text: string) => string): string => {
    const text = textOf(value);
    return text === '' ? `~ip:${client(visit)}` : store(text);
  };

  if (part === 'global') return () => GLOBAL_KEY;
  if (part === 'ip') {
    return (visit) => {
      const { text } = visit;
      // Without a colon, an address is stored as any other text is.
      return text !== undefined && (!text.includes(':') || visit.address === undefined)
        ? plain(text)
        : client(visit);
    };
  }
  if (typeof part === 'function') {
    return (visit) =>
      after(visit.text ?? adopt(part(visit.request, visit.attrs)), (value) =>
        // What `loggedIn && user.id` gives must not put every stranger in one bucket.
        orClient(visit, value === false ? undefined : value, plain),
      );
  }
  const name = part.slice(part.indexOf(':') + 1);
  if (part.startsWith('attr:')) return (visit) => orClient(visit, visit.text ?? visit.attrs[name], plain);
  const header = name.toLowerCase();
  const store = hashKeys === 'headers' ? digest : plain;
  return (visit) => orClient(visit, visit.text ?? visit.reader.header(visit.request, header), store);
}

export function isGlobal(key: ParsedRule['key']): boolean {
  return [key].flat().every((part) => part === 'global');
}

export function compileKey(key: ParsedRule['key'] = 'ip', settings: KeySettings): KeyOf {
  if (isGlobal(key)) return () => GLOBAL_KEY;
  const parts = [key].flat().map((part) => compilePart(part, settings));
  const combined: KeyOf = (visit) =>
    visit.text === undefined
      ? after(
          mapAll(parts, (part) => part(visit)),
          (texts) => JSON.stringify(texts),
        )
      : plain(visit.text);
  const keyOf = parts.length === 1 ? parts[0]! : combined;
  if (settings.hashKeys === true) return (visit) => visit.storedKey ?? after(keyOf(visit), digest);
  return (visit) => visit.storedKey ?? keyOf(visit);
}
