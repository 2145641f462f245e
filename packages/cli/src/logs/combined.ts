import { parseAddress } from 'rate-limiter-core/keys';
import { looksForwarded } from './addresses';
import { arrivalOf, readDuration } from './arrival';
import {
  detachedEntry,
  type Entry,
  type Fact,
  type LogRecord,
  type Need,
  NO_FACTS,
  requestParts,
} from './entry';
import { UNESCAPE } from './escapes';

// [vhost or forwarded list] address identity user [time] "request" status bytes ["referer" "user agent"] [anything]
// A client picks its user name, which may hold spaces and brackets but no colon.
const HEAD = /^(\S+)[ \t]+(?![ \t])(|(\S*)(?!\S).*?)\[(\d[^[\]:]{7,12}:[^[\]]{4,30})\]/s;
const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`;
const COMMON_TAIL = new RegExp(String.raw`\s+${QUOTED}(?:\s+(\d{3}|-))?`, 'ys');
const COMBINED_TAIL = new RegExp(String.raw`${COMMON_TAIL.source}(?:\s+\S+\s+${QUOTED}\s+${QUOTED})?`, 'ys');
/** nginx's stock `main` format ends with X-Forwarded-For. */
const MAIN_TAIL = new RegExp(String.raw`\s+${QUOTED}`, 'ys');
/** Traefik's lines end with a count, the router, the server and the duration. */
const TRAEFIK_END = /" \d+ (?:"[^"]*"|-) (?:"[^"]*"|-) \d+ms$/;
/** nginx's `$request_time` behind a combined line, where ingress-nginx puts it or as `rt=`. */
const REQUEST_TIME = /(?:^ \d+ (?=\S+ \[)| rt=)(\d+\.\d{3})/;
const LEADING_LIST = /^(?:[^\s,]*, ?)+/;
/** A log collector's prefix of one word, which must not pass for a virtual host. */
const PREFIX = /^(?:\d{4}-\d\d-\d\dT|\[pod\/|<)|\]:$/;

const unescaped = UNESCAPE.backslash;

function factOf(field: string | undefined): Fact {
  if (field === undefined) return undefined;
  return field === '-' || field === '' || field === '""' ? null : unescaped(field);
}

/** The second field, if it is the address and the first is a virtual host or a forwarded address. */
function secondAddress(head: RegExpExecArray): string | undefined {
  const second = head[3];
  return second !== '-' && parseAddress(second) !== undefined ? second : undefined;
}

function userOf(head: RegExpExecArray, hasTwoFields: boolean): string {
  return head[2]!.replace(hasTwoFields ? /^\S*\s*\S*/ : /^\S*/, '').trim();
}

/** Parses the common and combined formats of Apache and nginx, with any forwarded list before or behind. */
export function combinedRecord(whole: string): LogRecord | undefined {
  const list = LEADING_LIST.exec(whole)?.[0] ?? '';
  const line = whole.slice(list.length);
  const head = HEAD.exec(line);
  if (head === null || PREFIX.test(head[1]!)) return undefined;
  // This is how HAProxy starts its lines about connections, which are not requests.
  if (head[2] === '' && /\.\d{3}$/.test(head[4]!) && line[head[0].length + 1] !== '"') return undefined;
  const second = secondAddress(head);
  const front = second === undefined ? list.trim().slice(0, -1) : list + head[1]!;

  COMBINED_TAIL.lastIndex = head[0].length;
  const tail = COMBINED_TAIL.exec(line);
  const end = head[0].length + (tail?.[0].length ?? 0);
  MAIN_TAIL.lastIndex = end;
  const extra = tail?.[4] === undefined ? undefined : MAIN_TAIL.exec(line)?.[1];
  const behind = extra !== undefined && looksForwarded(extra) ? extra : undefined;
  const before = extra !== '-' && (list !== '' || looksForwarded(front)) ? front : undefined;
  const unnamed = line.slice(end);
  const record: LogRecord = {
    remote_addr: second ?? head[1],
    remote_user: factOf(userOf(head, second !== undefined)),
    time_local: head[4],
    request: unescaped(tail?.[1] ?? ''),
    status: tail?.[2],
    http_referer: factOf(tail?.[3]),
    http_user_agent: factOf(tail?.[4]),
    http_x_forwarded_for:
      behind ?? before ?? (list ? front : extra === '-' || front === '-' ? null : undefined),
    mayBeHost: behind === undefined && before !== undefined && list === '',
    request_time: REQUEST_TIME.exec(unnamed)?.[1],
    unnamed,
  };
  if (!line.endsWith('ms') || !TRAEFIK_END.test(line)) return record;
  // Traefik writes the forwarded list in place of its peer, which is a hop all the same.
  return {
    ...record,
    remote_addr: null,
    http_x_forwarded_for: list + head[1]!,
    mayBeHost: false,
    unnamed: '',
  };
}

/**
 * Reads a plain combined line as `combinedRecord` would, but only as far as the needs go and with no record between.
 * Most logs are of this kind, and replay spends most of its time here. Other lines give `undefined`.
 */
export function combinedReader(needs: readonly Need[]): (line: string) => Entry | undefined {
  const tailPattern = needs.some((need) => need.startsWith('header:')) ? COMBINED_TAIL : COMMON_TAIL;
  return (line) => {
    const head = HEAD.exec(line);
    if (head === null || head[2] === '') return undefined;
    const second = secondAddress(head);
    if (second !== undefined && (head[1]!.includes(',') || PREFIX.test(head[1]!))) return undefined;
    const ip = second ?? head[1]!;
    const from = head[0].length;
    const mayHaveDuration = line.includes('[', from) || line.includes('rt=', from);
    const pattern = mayHaveDuration ? COMBINED_TAIL : tailPattern;
    pattern.lastIndex = from;
    const tail = mayHaveDuration || needs.length > 0 ? pattern.exec(line) : null;
    const seconds = mayHaveDuration
      ? REQUEST_TIME.exec(line.slice(from + (tail?.[0].length ?? 0)))?.[1]
      : undefined;
    const timeMs = arrivalOf(head[4], readDuration(seconds, 1000));
    if (timeMs === undefined || parseAddress(ip) === undefined) return undefined;
    if (needs.length === 0) return detachedEntry(timeMs, ip, NO_FACTS);

    const request = requestParts(unescaped(tail?.[1] ?? ''));
    const facts = needs.map((need): Fact => {
      switch (need) {
        case 'method':
        case 'path':
          return request[need];
        case 'status':
          return factOf(tail?.[2]);
        case 'header:referer':
          return factOf(tail?.[3]);
        case 'header:user-agent':
          return factOf(tail?.[4]);
        case 'attr:user':
          return factOf(userOf(head, second !== undefined));
        default:
          return undefined;
      }
    });
    return detachedEntry(timeMs, ip, facts);
  };
}
