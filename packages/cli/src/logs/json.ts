import { addressText, splitOffPeer } from './addresses';
import { adaptCloudFrontJson } from './w3c';
import type { LogRecord } from './entry';
import { isObject } from './fields';

/** A maker's JSON, which has names of its own. */
interface Dialect {
  /** A line is of this dialect if it has any of these fields. */
  readonly marks: readonly string[];
  /** For each usual name, the maker's names in order of preference. */
  readonly names?: Readonly<Record<string, readonly string[]>>;
  readonly adapt?: (record: LogRecord) => void;
}

const TRAEFIK_HEADER = /^request_(?=[A-Z])/;

const DIALECTS: readonly Dialect[] = [
  { marks: ['c-ip'], adapt: adaptCloudFrontJson },
  // Cloudflare Logpush
  {
    marks: ['ClientIP', 'EdgeStartTimestamp'],
    names: {
      remote_addr: ['ClientIP'],
      ts: ['EdgeStartTimestamp', 'EdgeEndTimestamp'],
      request_method: ['ClientRequestMethod'],
      request_uri: ['ClientRequestURI', 'ClientRequestPath'],
      status: ['EdgeResponseStatus'],
      http_host: ['ClientRequestHost'],
      http_referer: ['ClientRequestReferer'],
      http_user_agent: ['ClientRequestUserAgent'],
    },
  },
  // Traefik
  {
    marks: ['ClientAddr', 'ClientHost'],
    names: {
      remote_addr: ['ClientAddr', 'ClientHost'],
      ts: ['StartUTC', 'StartLocal'],
      request_method: ['RequestMethod'],
      request_uri: ['RequestPath'],
      status: ['DownstreamStatus'],
      remote_user: ['ClientUsername'],
      http_host: ['RequestAddr', 'RequestHost'],
    },
    adapt(record): void {
      const headers = Object.entries(record).filter(([name]) => TRAEFIK_HEADER.test(name));
      if (headers.length > 0)
        record.headers ??= Object.fromEntries(
          headers.map(([name, value]) => [name.replace(TRAEFIK_HEADER, ''), value]),
        );
      // ClientHost is the whole X-Forwarded-For header, if Traefik accepted one.
      const { ClientAddr: peer, ClientHost: host } = record;
      if (typeof peer === 'string' && typeof host === 'string')
        record.http_x_forwarded_for ??= addressText(host) === addressText(peer) ? null : host;
    },
  },
  // Envoy, Istio and Envoy Gateway
  {
    marks: ['downstream_remote_address', 'response_flags', 'upstream_host'],
    names: {
      remote_addr: ['downstream_remote_address'],
      timestamp: ['start_time'],
      path: ['x-envoy-origin-path'],
      status: ['response_code'],
      http_host: ['authority', ':authority'],
      http_user_agent: ['user-agent'],
    },
    adapt(record): void {
      if (record.start_time !== undefined)
        splitOffPeer(record, record.x_forwarded_for ?? record['x-forwarded-for']);
    },
  },
];

/** A Logpush job has only the fields that its owner chose, so any of three may tell. */
function cloudflareAside({
  ClientRequestSource: source,
  WorkerSubrequest,
  ParentRayID,
}: LogRecord): string | undefined {
  const subrequests = 'subrequests of Cloudflare Workers';
  if (typeof source === 'string' && source !== '') {
    if (source === 'eyeball') return undefined;
    return source.startsWith('edgeWorker')
      ? subrequests
      : `Cloudflare's own requests, whose ClientRequestSource is not "eyeball"`;
  }
  // A request with no parent has the ID 00.
  const hasParent = typeof ParentRayID === 'string' && /[1-9a-f]/.test(ParentRayID);
  return WorkerSubrequest === true || hasParent ? subrequests : undefined;
}

/** Says what a line is, if it looks like a client's request but is none, or repeats one. */
export function asideOf(record: LogRecord): string | undefined {
  const { req, res, logger, method, response_code: code } = record;
  if (isObject(req))
    return req.id !== undefined && res === undefined ? 'what handlers logged through pino-http' : undefined;
  if ((code === 0 || code === '0') && (method === null || method === '-')) return "Envoy's TCP connections";
  if (typeof logger === 'string' && logger.startsWith('http.') && !logger.startsWith('http.log.access'))
    return "Caddy's errors and other messages";
  return cloudflareAside(record);
}

export function parseObject(line: string): LogRecord | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Parses one JSON object, and adds the usual names to those of its maker. */
export function jsonRecord(line: string): LogRecord | undefined {
  const record = parseObject(line);
  if (record === undefined) return undefined;
  const dialect = DIALECTS.find(({ marks }) => marks.some((mark) => record[mark] !== undefined));
  if (dialect === undefined) return record;
  for (const usual in dialect.names) {
    const name = dialect.names[usual]!.find((each) => record[each] !== undefined);
    if (name !== undefined && record[usual] === undefined) record[usual] = record[name];
  }
  dialect.adapt?.(record);
  return record;
}
