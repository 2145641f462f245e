import { isIP } from 'node:net';
import {
  candidateKeys,
  isStoredForm,
  type KeyOptions,
  KINDS_OF_KEY,
  shapeOf,
} from 'rate-limiter-limiter/admin';
import { printable } from '../terminal';

// Which of a subject's possible keys the `keys` commands mean.

/** The text, and what it stands for if it was copied from our output with its escapes. */
function readingsOf(text: string): string[] {
  const raw = text.replace(/\\u([\da-f]{4})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return raw !== text && printable(raw) === text ? [text, raw] : [text];
}

/** Whether a rule that counts by these parts makes keys of this stored form. */
function makes(parts: readonly string[], text: string, { hashKeys }: KeyOptions): boolean {
  const shape = shapeOf(text);
  if (shape === 'digest') return hashKeys === true || (parts.length === 1 && parts[0] !== 'ip');
  if (shape === 'list' || parts.length > 1) return shape === 'list' && parts.length > 1;
  return shape === 'text' || (shape === 'address') === (parts[0] === 'ip');
}

/** The stored keys that `subject` means to a rule that counts by `parts`. A stored key always fits a `named` rule. */
export function keysOf(
  subject: string,
  parts: readonly string[],
  settings: KeyOptions,
  named: boolean,
): string[] {
  if (parts.every((part) => part === 'global')) return named && subject === 'global' ? [subject] : [];
  if (isStoredForm(subject)) return named || makes(parts, subject, settings) ? readingsOf(subject) : [];
  if (parts.length > 1) return [];
  const keys = readingsOf(subject)
    .flatMap((text) => candidateKeys(text, parts, settings))
    .filter(({ kind }) => kind === 'value' || kind === 'address' || (kind === 'fallback' && isIP(subject)));
  return [...new Set(keys.map(({ key }) => key))];
}

/** Every stored key that `subject` may mean to a rule of which nothing is known. */
export function possibleKeys(subject: string, settings: KeyOptions, named: boolean): string[] {
  const keys = [...KINDS_OF_KEY, 'global'].flatMap((part) =>
    keysOf(subject, [part], settings, isStoredForm(subject) || named),
  );
  // A user named "global" must not reach the counter that all clients share.
  return [...new Set(keys)].filter((key) => named || key !== 'global');
}
