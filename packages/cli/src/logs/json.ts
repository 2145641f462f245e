import { parseAddress } from 'rate-limiter-core/internal';
import { Entry, type Fact, type LineReader, type Need, NO_FACTS, requestParts } from './entry';
import { readTime } from './time';

/** Where `ip`, `time` or a need is in a line, if not in the usual place: a name, or names joined by dots. */
export type Fields = ReadonlyMap<string, string>;

type Json = Readonly<Record<string, unknown>>;
type Getter<T = unknown> = (record: Json) => T;

/** Caddy's, then pino-http's, then nginx's, whose formats are mostly named after its variables. */
const USUAL = new Map(
  Object.entries({
    ip: 'request.client_ip request.remote_ip request.remote_addr req.remoteAddress remote_addr remote_ip client_ip ip',
    time: 'ts time msec time_iso8601 time_local timestamp @timestamp',
    method: 'request.method req.method request_method method',
    path: 'request.uri req.url request_uri uri path url',
    status: 'status res.statusCode',
    'attr:user': 'user_id remote_user',
    'header:host': 'request.host',
    'header:referer': 'http_referrer referer referrer',
    'header:user-agent': 'user_agent',
  }).map(([name, paths]) => [name, paths.split(' ')]),
);

/** What Caddy and pino write in place of a secret. Taken as a value, it would make all clients one. */
const REDACTED = /^\[?redacted\]?$/i;

function isObject(value: unknown): value is Json {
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

function factOf(value: unknown): Fact {
  if (value === null || value === '' || value === '-') return null;
  if (typeof value === 'string') return REDACTED.test(value) ? undefined : value;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  // Caddy lists a header's values, and its older versions redact by emptying the list.
  const isList = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string');
  return isList ? factOf(value.join(', ')) : undefined;
}

const headersOf = firstOf(['request.headers', 'req.headers', 'headers'].map(getter));

function headerGetter(name: string): Getter {
  return (record) => {
    const headers = headersOf(record);
    if (!isObject(headers)) return undefined;
    for (const given in headers) if (given.toLowerCase() === name) return headers[given];
    return null;
  };
}

function fieldGetter(name: string, fields: Fields): Getter {
  const path = fields.get(name);
  // A dot may also be part of one name.
  if (path !== undefined) return firstOf([getter(path), (record): unknown => record[path]]);
  const usual = (USUAL.get(name) ?? []).map(getter);
  if (!name.startsWith('header:')) return firstOf(usual);
  const header = name.slice('header:'.length);
  const variable = `http_${header.replaceAll('-', '_')}`;
  return firstOf([(record): unknown => record[variable], ...usual, headerGetter(header)]);
}

function factGetter(need: Need, fields: Fields): Getter<Fact> {
  const get = fieldGetter(need, fields);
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
  // Loggers leave out what a request lacks, so a field that the user vouches for is absent, not unknown.
  return fields.has(need)
    ? (record): Fact => factOf(get(record) ?? null)
    : (record): Fact => factOf(get(record));
}

/** pino-http repeats the request in whatever a handler logs, and Caddy in its errors. Each has an access line too. */
function isAside({ req, res, logger }: Json): boolean {
  if (isObject(req)) return req.id !== undefined && res === undefined;
  return typeof logger === 'string' && logger.startsWith('http.') && !logger.startsWith('http.log.access');
}

function parsed(line: string): Json | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Reads one JSON object a line, as nginx, Caddy and pino-http write them. */
export function jsonReader(needs: readonly Need[], fields: Fields): LineReader {
  const ipOf = fieldGetter('ip', fields);
  const timeOf = fieldGetter('time', fields);
  const getters = needs.map((need) => factGetter(need, fields));
  return (line) => {
    const record = parsed(line);
    if (record === undefined || isAside(record)) return undefined;
    const addresses = factOf(ipOf(record)) ?? '';
    // Of a forwarded list, only the last address was not written by the client.
    const ip = addresses.slice(addresses.lastIndexOf(',') + 1).trim();
    const timeMs = readTime(timeOf(record));
    if (timeMs === undefined || parseAddress(ip) === undefined) return undefined;
    return new Entry(timeMs, ip, getters.length === 0 ? NO_FACTS : getters.map((get) => get(record)));
  };
}
