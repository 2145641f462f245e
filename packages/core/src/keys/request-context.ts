import { RateLimiterError } from '../errors';
import { show } from '../options/validate';
import { shared } from '../shared';
import type { StoreRule } from '../store';
import type { Attrs, Headers, RequestFacts, Subject } from '../types';
import { type Address, parseAddress } from './address';

/** How to learn about a request. Each part is read only if a rule needs it. */
export interface Reader<Req> {
  /** It reads what a caller has described, and not a framework's request. */
  readonly readsSubjects?: true;
  address(request: Req): Address | undefined;
  /** For a request with no address: says what hides the one that it came from, if something does. */
  whyAddressIsLost?(request: Req): string | undefined;
  method(request: Req): string;
  /** Every form of the target that the framework may route by. */
  paths(request: Req): string[];
  header(request: Req, lowerCaseName: string): Headers[string];
}

const NO_ATTRS: Attrs = shared('no-attrs', () => Object.freeze({}));

/** Where a request stands, in a framework that may run its authentication after the limiter. */
export type Point = 'early' | 'late' | 'notFound' | 'answered';

/** One request or subject on its way to a decision. */
export class RequestContext {
  attrs: Attrs = NO_ATTRS;
  /** A string subject: the value of every key. */
  text: string | undefined = undefined;
  /** A `{ key }` subject: the stored form of every key. */
  storedKey: string | undefined = undefined;
  /** The rules that an earlier mount of the limiter has applied to this request. */
  applied: { includes(rule: StoreRule): boolean } | undefined = undefined;
  point: Point | undefined = undefined;
  /** Its rules are decided in two parts, which the mount announces as one decision. */
  isSplit = false;
  /** `'throw'` if a missing key must not become the address yet, `'forgive'` if a key function's error means no key. */
  onMissingKey: 'throw' | 'forgive' | undefined = undefined;
  /** A caller's subject: it is a mistake if a rule needs an address that it lacks. */
  mustHaveAddress = false;
  /** The text may be a secret, so no rule stores it in clear. */
  hidesText = false;
  private knownAddress: Address | undefined | null = null;

  constructor(
    readonly request: unknown,
    readonly reader: Reader<unknown>,
  ) {}

  /** Whether the subject is a bare key, which has no method, path or attributes to ask about. */
  get bare(): boolean {
    return this.text !== undefined || this.storedKey !== undefined;
  }

  /** Whether the client may have attributes that the subject leaves out, because `attrs` is not asked about it. */
  get partial(): boolean {
    return this.bare || (this.request as RequestFacts).attrs !== undefined;
  }

  get described(): boolean {
    return this.attrs !== NO_ATTRS;
  }

  get address(): Address | undefined {
    if (this.knownAddress === null) this.knownAddress = this.reader.address(this.request);
    return this.knownAddress;
  }
}

type WebHeaders = { get(name: string): string | null };

/** Facts about a request. Node's own request and the Web's have theirs in other fields. */
type Described = Omit<RequestFacts, 'headers'> & {
  url?: unknown;
  headers?: Headers | WebHeaders;
  socket?: { remoteAddress?: string };
};

function isWebHeaders(headers: Described['headers']): headers is WebHeaders {
  return typeof headers?.get === 'function';
}

/** Gets a way to read the subject's headers. */
export type AddressInHeaders = (header: (lowerCaseName: string) => Headers[string]) => Address | undefined;

function addressOf({ ip, socket, url, headers }: Described): Address | undefined {
  const text = ip ?? socket?.remoteAddress;
  if (text !== undefined || url === undefined || !isWebHeaders(headers)) return parseAddress(text);
  const message =
    "A Web Request does not carry its client's address, and this limiter needs it. " +
    'Pass { ip, method: request.method, path: request.url, headers: Object.fromEntries(request.headers) } instead.';
  throw new RateLimiterError('INVALID_ARGUMENT', message);
}

const subjectReader: Reader<Described | string> = {
  readsSubjects: true,
  address: (subject) => (typeof subject === 'string' ? parseAddress(subject) : addressOf(subject)),
  method: ({ method }: Described) => method?.toUpperCase() ?? '',
  paths: ({ path, url }: Described) => (path ? [path] : typeof url === 'string' ? [url] : []),
  header: ({ headers = {} }: Described, name) =>
    isWebHeaders(headers)
      ? (headers.get(name) ?? undefined)
      : Object.entries(headers).find(([given]) => given.toLowerCase() === name)?.[1],
};

const FACTS = ['ip', 'method', 'path', 'headers', 'attrs'];

/** Gives a context of its own to a subject that is its framework's request. */
export type SubjectReader = (context: RequestContext) => RequestContext | undefined;

export function contextOf(
  subject: Subject,
  readers?: ReadonlyMap<unknown, SubjectReader>,
  addressInHeaders?: AddressInHeaders,
): RequestContext {
  if (typeof subject !== 'string') return contextOfObject(subject, readers, addressInHeaders);
  const context = new RequestContext(subject, subjectReader);
  context.text = subject;
  return context;
}

function contextOfObject(
  subject: object,
  readers: ReadonlyMap<unknown, SubjectReader> | undefined,
  addressInHeaders: AddressInHeaders | undefined,
): RequestContext {
  if (typeof subject !== 'object' || subject === null) throw badSubject(`got ${String(subject)}`);
  const { ip, socket, attrs, key } = subject as Described & { key?: unknown };
  const behindProxy = addressInHeaders !== undefined && ip === undefined && socket === undefined;
  const context = new RequestContext(
    subject,
    behindProxy ? readerBehindProxy(addressInHeaders) : subjectReader,
  );
  context.attrs = attrs ?? NO_ATTRS;
  // A framework's request need not have any of the facts, and the app may have given it a `key`. So its reader goes first.
  for (const read of readers?.values() ?? []) {
    const own = read(context);
    if (own !== undefined) return own;
  }
  if (typeof key === 'string' && !('headers' in subject)) {
    context.attrs = NO_ATTRS;
    context.storedKey = key;
  } else if (!FACTS.some((fact) => fact in subject) && Object.keys(subject).length > 0)
    throw badSubject(`got an object with ${Object.keys(subject).slice(0, 5).join(', ')}`);
  return context;
}

function readerBehindProxy(addressInHeaders: AddressInHeaders): Reader<unknown> {
  return {
    ...subjectReader,
    address: (subject) => addressInHeaders((name) => subjectReader.header(subject as Described, name)),
  };
}

/** The error for a subject that lacks the address which a rule needs. */
export function noAddress({ request }: RequestContext, rule: string): RateLimiterError {
  const { ip } = request as Described;
  const cause = ip === undefined ? 'has none' : `has the "ip" ${show(ip)}, which is no address`;
  const message =
    `Rule ${JSON.stringify(rule)} needs the client's address, and the subject ${cause}. Pass { ip }, or the value of the ` +
    'rule\'s "key". A middleware\'s limiter also reads it from { headers }, if "trustProxy" is a number of proxies.';
  return new RateLimiterError('INVALID_ARGUMENT', message, { option: 'ip' });
}

export function isNoAddress(error: unknown): boolean {
  return error instanceof RateLimiterError && error.option === 'ip';
}

function badSubject(detail: string): RateLimiterError {
  const message = `A subject is a string, { ${FACTS.join(', ')} } or { key }; ${detail}.`;
  return new RateLimiterError('INVALID_ARGUMENT', message);
}
