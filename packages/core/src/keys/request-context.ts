import { RateLimiterError } from '../errors';
import type { Admission } from '../overload/admission';
import type { Attrs, Headers, RequestFacts, Subject } from '../types';
import { type Address, parseAddress } from './address';
import type { StoreRule } from '../store';

/** How to learn about a request. Each part is read only if a rule needs it. */
export interface Reader<Req> {
  address(request: Req): Address | undefined;
  method(request: Req): string;
  /** Every form of the target that the framework may route by. */
  paths(request: Req): string[];
  header(request: Req, lowerCaseName: string): Headers[string];
}

const NO_ATTRS: Attrs = Object.freeze({});

/** One request or subject on its way to a decision. */
export class RequestContext {
  attrs: Attrs = NO_ATTRS;
  /** A string subject: the value of every key. */
  text: string | undefined = undefined;
  /** A `{ key }` subject: the stored form of every key. */
  storedKey: string | undefined = undefined;
  /** The rules that an earlier mount of the limiter has applied to this request. */
  applied: { includes(rule: StoreRule): boolean } | undefined = undefined;
  /** Its slot under the `overload` option. */
  admission: Admission | undefined = undefined;
  /** Whether a key function or attribute gave nothing, so that the address was counted. */
  lacksKey = false;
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

function addressOf({ ip, socket, url, headers }: Described): Address | undefined {
  const text = ip ?? socket?.remoteAddress;
  if (text !== undefined || url === undefined || !isWebHeaders(headers)) return parseAddress(text);
  const message =
    "A Web Request does not carry its client's address, and this limiter needs it. " +
    'Pass { ip, method: request.method, path: request.url, headers: Object.fromEntries(request.headers) } instead.';
  throw new RateLimiterError('INVALID_ARGUMENT', message);
}

const subjectReader: Reader<Described | string> = {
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

export function contextOf(subject: Subject, readers?: ReadonlyMap<unknown, SubjectReader>): RequestContext {
  const context = new RequestContext(subject, subjectReader);
  if (typeof subject === 'string') context.text = subject;
  else if (typeof subject !== 'object' || subject === null) throw badSubject(`got ${String(subject)}`);
  else if ('key' in subject && typeof subject.key === 'string') context.storedKey = subject.key;
  else {
    context.attrs = (subject as RequestFacts).attrs ?? NO_ATTRS;
    // A framework's request need not have any of the facts, so its reader is asked first.
    for (const read of readers?.values() ?? []) {
      const own = read(context);
      if (own !== undefined) return own;
    }
    if (!FACTS.some((fact) => fact in subject) && Object.keys(subject).length > 0)
      throw badSubject(`got an object with ${Object.keys(subject).slice(0, 5).join(', ')}`);
  }
  return context;
}

function badSubject(detail: string): RateLimiterError {
  const message = `A subject is a string, { ${FACTS.join(', ')} } or { key }; ${detail}.`;
  return new RateLimiterError('INVALID_ARGUMENT', message);
}
