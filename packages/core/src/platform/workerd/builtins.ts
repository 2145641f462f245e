// What Node's own modules do, in plain JavaScript. Tests hold the two to the same answers.
import type { Builtins } from '../types';

const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const IPV4 = new RegExp(`^(?:${OCTET}\\.){3}${OCTET}$`);
const IPV6_CHARACTERS = /^([\da-f:.]+)(?:%[\da-z.:-]+)?$/i;
const MOST_ITEMS = 5;
const MOST_CHARACTERS = 60;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: false });

export function base64urlOf(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function quoted(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

function inspect(value: unknown, isInner: boolean): string {
  if (typeof value === 'string')
    return quoted(value.slice(0, MOST_CHARACTERS)) + (value.length > MOST_CHARACTERS ? '...' : '');
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]';
  if (typeof value !== 'object' || value === null || value instanceof RegExp || value instanceof Error)
    return String(value);
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  const kind = (Object.getPrototypeOf(value) as object | null)?.constructor?.name ?? 'Object';
  if (isInner) return `[${kind}]`;
  if (Array.isArray(value)) {
    const items = value.slice(0, MOST_ITEMS).map((item) => inspect(item, true));
    if (value.length > MOST_ITEMS) items.push('...');
    return items.length === 0 ? '[]' : `[ ${items.join(', ')} ]`;
  }
  const fields = Object.entries(value).map(
    ([name, item]) => `${/^\w+$/.test(name) ? name : quoted(name)}: ${inspect(item, true)}`,
  );
  return `${kind === 'Object' ? '' : `${kind} `}${fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`}`;
}

export const builtins: Builtins = {
  isIPv4: (text) => IPV4.test(text),
  isIPv6(text) {
    const address = IPV6_CHARACTERS.exec(text)?.[1];
    if (address === undefined) return false;
    const last = address.slice(address.lastIndexOf(':') + 1);
    return (!last.includes('.') || IPV4.test(last)) && URL.canParse(`http://[${address}]`);
  },
  unescape: (text) =>
    text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
      decoder.decode(Uint8Array.from(run.split('%').slice(1), (hex) => parseInt(hex, 16))),
    ),
  inspect: (value) => inspect(value, false),
  // workerd runs only on little-endian machines.
  utf16Of: (text) =>
    new Uint8Array(Uint16Array.from({ length: text.length }, (_, i) => text.charCodeAt(i)).buffer),
  toBase64url: (text) => base64urlOf(new TextEncoder().encode(text)),
  fromBase64url: (text) =>
    decoder.decode(
      Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (byte) => byte.charCodeAt(0)),
    ),
};
