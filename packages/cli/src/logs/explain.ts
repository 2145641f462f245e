import { printable } from '../terminal';
import { addressText } from './addresses';

export const FORMATS_ADVICE =
  'Replay reads the logs of Apache, nginx, Caddy, pino-http, HAProxy, Envoy, Istio, Traefik, IIS, AWS ALB, ' +
  'CloudFront and Cloudflare, in UTF-8, plain or gzipped. Describe other text with --log-format, and name the fields of ' +
  'other JSON with --field ip=NAME --field time=NAME.';

const SHOWN_CHARACTERS = 240;
const SEARCHED_CHARACTERS = 4096;
const TIME = /\d\d:\d\d:\d\d|\b1\d{9}/;

export const ARRAY_ADVICE =
  "The log is one JSON array, but each line must hold one object. Convert it with: jq -c '.[]' FILE";

export function startsJsonArray(line: string): boolean {
  return /^\s*\[\s*(\{\s*("|$)|$)/.test(line);
}

export function excerpt(line: string): string {
  return printable(line.slice(0, SHOWN_CHARACTERS)) + (line.length > SHOWN_CHARACTERS ? '…' : '');
}

export function lacking(hasAddress: boolean, hasTime: boolean): string {
  return [...(hasAddress ? [] : ['no client IP address']), ...(hasTime ? [] : ['no time'])].join(' and ');
}

/** Says what a line of no known format lacks, as far as its looks tell. */
export function explainUnknown(line: string): string {
  const start = line.slice(0, SEARCHED_CHARACTERS);
  if (start.includes('\0')) return 'It is not UTF-8 text. Unpack the file, or convert it from UTF-16.';
  if (start.startsWith('{')) return 'It is not a whole JSON object. Each line must hold one.';
  const hasAddress = start.split(/[^\w:.]+/).some((word) => addressText(word) !== undefined);
  const missing = lacking(hasAddress, TIME.test(start));
  return missing === ''
    ? 'It has an address and a time, but not in a layout or notation that replay knows.'
    : `It has ${missing}.`;
}
