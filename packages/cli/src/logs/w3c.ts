// The W3C extended format, which IIS, CloudFront and Tomcat write. A `#Fields` line names the columns of those after it.
import type { LineParser, LogRecord } from './entry';
import { UNESCAPE } from './escapes';
import { readTime } from './time';

/** The usual name of each column that replay uses, beside `cs(Header)`. The earlier one wins. */
const NAMES = Object.entries({
  'c-ip': 'remote_addr',
  'cs-method': 'request_method',
  'cs-uri-stem': 'request_uri',
  'cs-uri': 'request_uri',
  'sc-status': 'status',
  'cs-username': 'remote_user',
  'x-host-header': 'http_host',
  'cs-host': 'http_host',
  'x-forwarded-for': 'http_x_forwarded_for',
});
const DIRECTIVE = /^#([a-z-]+):(.*)/is;
const VALUE = /"((?:[^"]|"")*)"(?= |$)|[^ ]+/g;
const DAY_MS = 86_400_000;

type Aliases = readonly (readonly [column: string, usual: string])[];

function aliasesOf(columns: readonly string[]): Aliases {
  const known = NAMES.flatMap(([name, usual]) =>
    columns.filter((column) => column.toLowerCase() === name).map((column) => [column, usual] as const),
  );
  const headers = columns.flatMap((column) => {
    const header = /^cs\((.+)\)$/.exec(column.toLowerCase())?.[1];
    return header === undefined ? [] : [[column, `http_${header.replaceAll('-', '_')}`] as const];
  });
  return [...known, ...headers];
}

/** IIS writes a space as `+`. Only these headers are restored, since in a key or a path it is more likely a plus. */
function fromIis(value: string, usual: string): string {
  const hasSpaces = usual === 'http_user_agent' || usual === 'http_x_forwarded_for';
  return hasSpaces && !value.includes(' ') ? value.replaceAll('+', ' ') : value;
}

function adapt(record: LogRecord, aliases: Aliases, unescape: typeof fromIis): void {
  for (const [column, usual] of aliases) {
    const value = record[column];
    record[usual] ??= typeof value === 'string' ? unescape(value, usual) : value;
  }
  const { date, time } = record;
  const joined = typeof date === 'string' && typeof time === 'string' ? `${date} ${time}` : undefined;
  record.ts ??= record['timestamp(ms)'] ?? joined;
}

function columnsParser(columns: readonly string[]): LineParser {
  const aliases = aliasesOf(columns);
  return (line) => {
    const hasTabs = line.includes('\t');
    const values = hasTabs
      ? line.split('\t')
      : Array.from(line.matchAll(VALUE), ([bare, quoted]) => quoted?.replaceAll('""', '"') ?? bare);
    // CloudFront adds columns at the end. Among spaces, one value too many may have shifted the others.
    if (hasTabs ? values.length < columns.length : values.length !== columns.length) return undefined;
    const record: LogRecord = {};
    columns.forEach((column, i) => (record[column] = values[i]));
    adapt(record, aliases, hasTabs ? UNESCAPE.percent : fromIis);
    // The standard has seconds, with a fraction. IIS writes whole milliseconds.
    const taken = record['time-taken'] as string | undefined;
    record[taken?.includes('.') ? 'request_time' : 'request_time_ms'] = taken;
    return record;
  };
}

/** What the directives of one file have declared so far. */
export class W3cHeader {
  /** Is `undefined` until there is a `#Fields` line. */
  parse: LineParser | undefined;
  private lastMs: number | undefined;

  /** Answers whether the line is a directive. */
  take(line: string): boolean {
    const [, name, value = ''] = DIRECTIVE.exec(line) ?? [];
    if (name?.toLowerCase() === 'date') this.lastMs = readTime(value.trim());
    if (name?.toLowerCase() === 'fields') {
      const columns = value.trim().split(/\s+/);
      const parse = columnsParser(columns);
      this.parse = columns.includes('date')
        ? parse
        : (text): LogRecord | undefined => this.dated(parse(text));
    }
    return name !== undefined;
  }

  /** With no column for it, the date is that of `#Date`, and moves on when the clock passes midnight. */
  private dated(record: LogRecord | undefined): LogRecord | undefined {
    const clockMs = readTime(`1970-01-01 ${String(record?.time)}`);
    if (record === undefined || clockMs === undefined || this.lastMs === undefined) return record;
    this.lastMs = Math.ceil((this.lastMs - clockMs - DAY_MS / 24) / DAY_MS) * DAY_MS + clockMs;
    record.ts ??= `${new Date(this.lastMs).toISOString().slice(0, 10)} ${String(record.time)}`;
    return record;
  }
}

const CLOUDFRONT_COLUMNS = (
  'date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) cs(User-Agent) ' +
  'cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header cs-protocol cs-bytes time-taken ' +
  'x-forwarded-for'
).split(' ');
const CLOUDFRONT_ALIASES = aliasesOf(CLOUDFRONT_COLUMNS);
const parseCloudFront = columnsParser(CLOUDFRONT_COLUMNS);

/** For the lines of a standard log that have lost their header to `grep` or `tail`. */
export const cloudFrontRecord: LineParser = (line) =>
  line.includes('\t') ? parseCloudFront(line) : undefined;

/** CloudFront's JSON has the same names as its text. */
export function adaptCloudFrontJson(record: LogRecord): void {
  adapt(record, CLOUDFRONT_ALIASES, UNESCAPE.percent);
  record.request_time ??= record['time-taken'];
}
