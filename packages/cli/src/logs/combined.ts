import { parseAddress } from 'rate-limiter-core/internal';
import { Entry, type Fact, type LineReader, type Need, NO_FACTS, requestParts } from './entry';
import { readTime } from './time';

// [vhost] address identity user [time] "request" status bytes ["referer" "user agent"] [anything]
// A client picks its user name, which may hold spaces and brackets but no colon.
const HEAD = /^(\S+)[ \t]+((\S*).*?)\[(\d[^[\]:]{7,12}:[^[\]]{4,30})\]/s;
const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`;
const COMMON_TAIL = new RegExp(String.raw`\s+${QUOTED}(?:\s+(\d{3}|-))?`, 'ys');
const COMBINED_TAIL = new RegExp(String.raw`${COMMON_TAIL.source}(?:\s+\S+\s+${QUOTED}\s+${QUOTED})?`, 'ys');
const ESCAPE = /\\(?:x([\da-f]{2})|(["\\t]))/gi;

/** A byte becomes one character, as in Node's headers, so that a key is the one that the live limiter makes. */
function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (_, hex: string | undefined, plain: string) =>
    hex === undefined ? plain.replace('t', '\t') : String.fromCharCode(parseInt(hex, 16)),
  );
}

function factOf(field: string | undefined): Fact {
  if (field === undefined) return undefined;
  return field === '-' || field === '' || field === '""' ? null : unescaped(field);
}

/** Reads the common and combined formats of Apache and nginx. */
export function combinedReader(needs: readonly Need[]): LineReader {
  const tailPattern = needs.some((need) => need.startsWith('header:')) ? COMBINED_TAIL : COMMON_TAIL;
  return (line) => {
    const head = HEAD.exec(line);
    // A comma marks a forwarded list, in which the client cannot be told from the proxies.
    if (head === null || head[1]!.endsWith(',')) return undefined;
    const second = head[3]!;
    const hasVhost = second !== '-' && parseAddress(second) !== undefined;
    const ip = hasVhost ? second : head[1]!;
    const timeMs = readTime(head[4]);
    if (timeMs === undefined || parseAddress(ip) === undefined) return undefined;
    if (needs.length === 0) return new Entry(timeMs, ip, NO_FACTS);

    tailPattern.lastIndex = head[0].length;
    const tail = tailPattern.exec(line);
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
          return factOf(head[2]!.replace(hasVhost ? /^\S*\s*\S*/ : /^\S*/, '').trim());
        default:
          return undefined;
      }
    });
    return new Entry(timeMs, ip, facts);
  };
}
