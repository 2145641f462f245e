import { adopt, after, attempt, mapAll, type MaybePromise } from '../maybe-promise';
import { platform } from '../platform/platform';
import type { ParsedRule } from '../rules/schema';
import { clientOf } from './address';
import { AUTHORIZATION_HEADERS, normalizeAuthorization } from './authorization';
import type { KeyMonitor } from './key-monitor';
import { noAddress, type RequestContext } from './request-context';
import { textOf } from './text';
import { cachedByText } from './text-cache';

// Keys are stored in Redis, so these forms are part of its format. Those that we make up start with `~`,
// and a client's own `~` is doubled, so no value can pose as another client's address or digest.

export interface KeySettings {
  readonly ipv6Subnet: number;
  readonly hashKeys: 'headers' | boolean;
  /** Hears what a combined key stood for before it was hashed. */
  readonly noteCombinedKey?: ((key: string, text: string) => void) | undefined;
  /** `position` is the part's place in a combined key. */
  readonly monitorKey?: (rule: string, part: KeyPart, position: number | undefined) => KeyMonitor;
}

type KeyOf = (context: RequestContext) => MaybePromise<string>;
export type KeyPart = Exclude<NonNullable<ParsedRule['key']>, unknown[]>;

const LONGEST_KEY = 128;
const GLOBAL_KEY = 'global';
const NO_KEY_YET = new Error('The request has no key yet.');

export const digest: (text: string) => string = cachedByText((text) => {
  // UTF-8 has no form for half of a surrogate pair, so all such halves would hash alike.
  const hash = platform.hash('sha256', /\p{Cs}/u.test(text) ? platform.utf16Of(text) : text, 'base64url');
  // Joining makes one flat string, which is quicker to read than a sum of two.
  return ['~h:', hash.slice(0, 22)].join('');
});

function plain(text: string): string {
  if (text.length > LONGEST_KEY) return digest(text);
  return text.startsWith('~') ? `~${text}` : text;
}

/** Whether authentication may supply this part of a key. */
export function mayComeLater(part: KeyPart): boolean {
  return typeof part === 'function' || part.startsWith('attr:');
}

function callKey(part: Exclude<KeyPart, string>, context: RequestContext): MaybePromise<unknown> {
  return context.onMissingKey === 'forgive'
    ? callForgivingly(part, context)
    : adopt(part(context.request, context.attrs));
}

function callForgivingly(
  part: Exclude<KeyPart, string>,
  { request, attrs }: RequestContext,
): MaybePromise<unknown> {
  return attempt<unknown>(
    () => adopt(part(request, attrs)),
    () => undefined,
  );
}

function compilePart(
  part: KeyPart,
  rule: string,
  { ipv6Subnet, hashKeys }: KeySettings,
  monitor: KeyMonitor | undefined,
  fellBack: WeakSet<RequestContext> | undefined,
): KeyOf {
  const client = (context: RequestContext): string => {
    const { address } = context;
    if (address !== undefined) return clientOf(address, ipv6Subnet);
    if (context.mustHaveAddress) throw noAddress(context, rule);
    return '~unknown';
  };
  const orClient = (context: RequestContext, value: unknown, store: (text: string) => string): string => {
    const text = textOf(value);
    if (text === '' && context.onMissingKey === 'throw' && mayComeLater(part)) throw NO_KEY_YET;
    if (text === undefined) monitor?.object();
    // A string subject stands in for every key, so it says nothing of what requests carry.
    else if (context.text === undefined) {
      if (text === '') monitor?.absent();
      else monitor?.present();
    }
    if (text) return store(text);
    fellBack?.add(context);
    return `~ip:${client(context)}`;
  };

  if (part === 'global') return () => GLOBAL_KEY;
  if (part === 'ip') {
    return (context) => {
      const { text } = context;
      // Without a colon, an address is stored as any other text is.
      return text !== undefined && (!text.includes(':') || context.address === undefined)
        ? plain(text)
        : client(context);
    };
  }
  if (typeof part === 'function') {
    return (context) =>
      after(context.text ?? callKey(part, context), (value) =>
        // What `loggedIn && user.id` gives must not put every stranger in one bucket.
        orClient(context, value === false ? undefined : value, plain),
      );
  }
  const name = part.slice(part.indexOf(':') + 1);
  if (part.startsWith('attr:'))
    return (context) => orClient(context, context.text ?? context.attrs[name], plain);
  const header = name.toLowerCase();
  const encode = hashKeys === 'headers' ? digest : plain;
  const store = AUTHORIZATION_HEADERS.includes(header)
    ? (text: string): string => encode(normalizeAuthorization(text))
    : encode;
  return (context) =>
    orClient(context, context.text ?? context.reader.header(context.request, header), store);
}

/** Whether the key holds a header that is stored as a digest, where other text is not. */
export function hashesText(key: ParsedRule['key'], { hashKeys }: KeySettings): boolean {
  return (
    hashKeys === 'headers' &&
    [key].flat().some((part) => typeof part === 'string' && part.startsWith('header:'))
  );
}

export function isGlobal(key: ParsedRule['key']): boolean {
  return [key].flat().every((part) => part === 'global');
}

/** `fellBack` collects the requests for which a part was missing, and the address took its place. */
export function compileKey(
  key: ParsedRule['key'] = 'ip',
  settings: KeySettings,
  rule: string,
  fellBack?: WeakSet<RequestContext>,
): KeyOf {
  if (isGlobal(key)) return () => GLOBAL_KEY;
  const parts = [key].flat().map((part, i, { length }) => {
    const mayBeMissing = part !== 'ip' && part !== 'global';
    const monitor = mayBeMissing ? settings.monitorKey?.(rule, part, length > 1 ? i : undefined) : undefined;
    return compilePart(part, rule, settings, monitor, fellBack);
  });
  const combined: KeyOf = (context) =>
    context.text === undefined
      ? after(
          mapAll(parts, (part) => part(context)),
          (texts) => JSON.stringify(texts),
        )
      : plain(context.text);
  const keyOf = parts.length === 1 ? parts[0]! : combined;
  if (settings.hashKeys === true) {
    const note = parts.length > 1 ? settings.noteCombinedKey : undefined;
    const hash = (text: string): string => {
      const hashed = digest(text);
      if (text.startsWith('["')) note?.(hashed, text);
      return hashed;
    };
    return (context) => context.storedKey ?? after(keyOf(context), hash);
  }
  if (parts.length === 1 && hashesText(key, settings))
    return (context) => context.storedKey ?? keyOf(context);
  return (context) => context.storedKey ?? (context.hidesText ? digest(context.text!) : keyOf(context));
}
