import { type Fact, type LogRecord, type Need, requestParts } from './entry';

/** Where `ip`, `time` or a need is in a line, if not in the usual place: a name, or names joined by dots. */
export type Fields = ReadonlyMap<string, string>;

export type Getter<T = unknown> = (record: LogRecord) => T;

/** Caddy's, then pino-http's, then nginx's, whose formats are mostly named after its variables. */
const USUAL = new Map(
  Object.entries({
    ip: 'request.client_ip request.remote_ip request.remote_addr req.remoteAddress remote_addr remote_ip client_ip ip',
    time: 'ts time msec time_iso8601 time_local timestamp @timestamp',
    // The other end of the connection, where the server has put a forwarded address in `ip`.
    peer: 'request.remote_ip realip_remote_addr',
    method: 'request.method req.method request_method method',
    path: 'request.uri req.url request_uri uri path url',
    status: 'status res.statusCode',
    'attr:user': 'user_id remote_user',
    'header:host': 'request.host',
    'header:referer': 'http_referrer referer referrer',
    'header:user-agent': 'user_agent',
    'header:x-forwarded-for': 'x_forwarded_for x-forwarded-for',
  }).map(([name, paths]) => [name, paths.split(' ')]),
);

/** What Caddy and pino write in place of a secret. Taken as a value, it would make all clients one. */
const REDACTED = /^\[?redacted\]?$/i;

export function isObject(value: unknown): value is LogRecord {
  return typeof value === 'object' && value !== null;
}

function getter(path: string): Getter {
  const names = path.split('.');
  if (names.length === 1) return (record) => record[path];
  return (record) => {
    let value: unknown = record;
    for (const name of names) value = isObject(value) ? value[name] : undefined;
    return value;
  };
}

function firstOf(getters: readonly Getter[]): Getter {
  return (record) => {
    for (const get of getters) {
      const value = get(record);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}

export function factOf(value: unknown): Fact {
  if (value === null || value === '' || value === '-') return null;
  if (typeof value === 'string') return REDACTED.test(value) ? undefined : value;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  // Caddy lists a header's values, and its older versions redact by emptying the list.
  const isList = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string');
  return isList ? factOf(value.join(', ')) : undefined;
}

const headersOf = firstOf(['request.headers', 'req.headers', 'headers', 'RequestHeaders'].map(getter));

function headerGetter(name: string): Getter {
  return (record) => {
    const headers = headersOf(record);
    if (!isObject(headers)) return undefined;
    for (const given in headers) if (given.toLowerCase() === name) return headers[given];
    return null;
  };
}

/** Finds `ip`, `time` or a need where the known formats put it. */
export function usualGetter(name: string): Getter {
  const usual = (USUAL.get(name) ?? []).map(getter);
  if (!name.startsWith('header:')) return firstOf(usual);
  const header = name.slice('header:'.length);
  const variable = `http_${header.replaceAll('-', '_')}`;
  return firstOf([(record): unknown => record[variable], ...usual, headerGetter(header)]);
}

/** Finds the field that the user named. nginx's name for a header finds that header in any format. */
export function namedGetter(path: string): Getter {
  // A dot may also be part of one name.
  const getters = [getter(path), (record: LogRecord): unknown => record[path]];
  if (path.startsWith('$')) getters.push(namedGetter(path.slice(1)));
  if (path.startsWith('http_'))
    getters.push(usualGetter(`header:${path.slice('http_'.length).replaceAll('_', '-').toLowerCase()}`));
  return firstOf(getters);
}

/** Turns the field that `get` finds into the fact for a need. */
export function factGetter(need: Need, get: Getter): Getter<Fact> {
  if (need === 'method' || need === 'path') {
    return (record) => {
      const fact = factOf(get(record));
      if (fact !== undefined) return fact && fact.split('?', 1)[0];
      return typeof record.request === 'string' ? requestParts(record.request)[need] : undefined;
    };
  }
  if (need === 'status') {
    return (record) => {
      const fact = factOf(get(record));
      return fact && (/^\d{1,3}$/.test(fact) ? fact : undefined);
    };
  }
  return (record) => factOf(get(record));
}
