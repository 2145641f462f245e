import { combinedReader } from './combined';
import type { LineReader, Need } from './entry';
import { type Fields, jsonReader } from './json';

export const FORMATS_ADVICE =
  'The formats are the common and combined logs of Apache and nginx, and the JSON lines of nginx, Caddy and ' +
  'pino-http, in UTF-8, plain or gzipped. A line needs an IP address and a time; in other JSON, name them with ' +
  '--field ip=NAME --field time=NAME.';

/** Each line shows its own format, so a log whose format was changed midway reads whole. */
export function lineReader(needs: readonly Need[], fields: Fields): LineReader {
  const json = jsonReader(needs, fields);
  const combined = combinedReader(needs);
  return (line) => (line.startsWith('{') ? json(line) : combined(line));
}
