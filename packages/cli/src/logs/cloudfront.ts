import type { LineParser, LogRecord } from './entry';
import { UNESCAPE } from './escapes';
import { templateParser } from './template';

const NAMES = Object.entries({
  remote_addr: 'c-ip',
  request_method: 'cs-method',
  request_uri: 'cs-uri-stem',
  status: 'sc-status',
  http_host: 'x-host-header',
  http_referer: 'cs(Referer)',
  http_user_agent: 'cs(User-Agent)',
  http_cookie: 'cs(Cookie)',
  http_x_forwarded_for: 'x-forwarded-for',
});

/** The first columns of a standard log, for lines that have lost their header to `grep` or `tail`. */
export const STANDARD_HEADER =
  '#Fields: date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) ' +
  'cs(User-Agent) cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header cs-protocol ' +
  'cs-bytes time-taken x-forwarded-for rest';

/** Adds the usual names to CloudFront's, which are the same in its text and its JSON. */
export function adaptCloudFront(record: LogRecord): void {
  for (const [usual, name] of NAMES) {
    const value = record[name];
    record[usual] ??= typeof value === 'string' ? UNESCAPE.percent(value) : value;
  }
  const { date, time } = record;
  const joined = typeof date === 'string' && typeof time === 'string' ? `${date} ${time}` : undefined;
  record.ts ??= record['timestamp(ms)'] ?? joined;
}

/** The format that a `#Fields:` line declares. */
export function columnsOf(header: string): LineParser {
  const names = header.slice('#Fields:'.length).trim().split(/\s+/);
  const template = [...names.flatMap((name, i) => [i === 0 ? '' : '\t', name]), ''];
  const parse = templateParser(template, 'none');
  return (line) => {
    const record = parse(line);
    if (record !== undefined) adaptCloudFront(record);
    return record;
  };
}
