import { isIP, isIPv4 } from 'node:net';
import type { Rule, Subject } from 'rate-limiter-core';
import { createLimiter } from 'rate-limiter-limiter';
import { printable } from '../terminal';

/** The app's options that decide how a key is stored. Neither the store nor a rules file holds them. */
export interface KeySettings {
  readonly ipv6Subnet: number;
  readonly hashKeys: 'headers' | boolean;
}

export type Shape = 'address' | 'fallback' | 'digest' | 'list' | 'global' | 'text';

export const FALLBACK_MARK = '~ip:';

export function shapeOf(storedKey: string): Shape {
  if (storedKey === 'global') return 'global';
  if (/^~h:[\w-]{22}$/.test(storedKey)) return 'digest';
  if (storedKey.startsWith(FALLBACK_MARK)) return 'fallback';
  if (/^\[".*"\]$/s.test(storedKey)) return 'list';
  return isIPv4(storedKey) || isRange(storedKey) ? 'address' : 'text';
}

function isRange(text: string): boolean {
  return isIP(/^(.*)\/\d+$/.exec(text)?.[1] ?? '') !== 0;
}

/** Whether only the limiter writes keys of this form. */
function isStored(text: string): boolean {
  const shape = shapeOf(text);
  if (shape === 'address') return text.includes('/');
  return shape === 'text' ? /^~(~|unknown$)/.test(text) : shape !== 'global';
}

/** The text, and what it stands for if it was copied from our output with its escapes. */
function readingsOf(text: string): string[] {
  const raw = text.replace(/\\u([\da-f]{4})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return raw !== text && printable(raw) === text ? [text, raw] : [text];
}

/** Asks a limiter, so that addresses are cut and values hashed exactly as in the app. */
export async function storedKey(key: Rule['key'], subject: Subject, settings: KeySettings): Promise<string> {
  const limiter = createLimiter({ limit: 1, window: 1, key, ...settings });
  const { results } = await limiter.peek(subject);
  await limiter.close();
  return results[0]!.key;
}

/** Whether `subject` is a range of addresses that is no client's key, so that a block on it would stop nobody. */
export async function isForeignRange(subject: string, ipv6Subnet: number): Promise<boolean> {
  if (!isRange(subject)) return false;
  return subject !== (await storedKey('ip', subject.split('/')[0]!, { ipv6Subnet, hashKeys: false }));
}

/** Whether a rule that counts by these parts makes keys of this stored form. */
function makes(parts: readonly string[], text: string, { hashKeys }: KeySettings): boolean {
  const shape = shapeOf(text);
  if (shape === 'digest') return hashKeys === true || (parts.length === 1 && parts[0] !== 'ip');
  if (shape === 'list' || parts.length > 1) return shape === 'list' && parts.length > 1;
  return shape === 'text' || (shape === 'address') === (parts[0] === 'ip');
}

/** The stored keys that `subject` means to a rule that counts by `parts`. A stored key always fits a `named` rule. */
export async function keysOf(
  subject: string,
  parts: readonly string[],
  settings: KeySettings,
  named: boolean,
): Promise<string[]> {
  if (parts.every((part) => part === 'global')) return named && subject === 'global' ? [subject] : [];
  if (isStored(subject)) return named || makes(parts, subject, settings) ? readingsOf(subject) : [];
  if (parts.length > 1) return [];
  // A request without the rule's header or attribute is counted by its address.
  const subjects = [...readingsOf(subject), ...(isIP(subject) ? [{ ip: subject }] : [])];
  const keys = await Promise.all(subjects.map((each) => storedKey(parts as Rule['key'], each, settings)));
  return [...new Set(keys)];
}

/** Every stored key that `subject` may mean to a rule of which nothing is known. */
export async function possibleKeys(
  subject: string,
  settings: KeySettings,
  named: boolean,
): Promise<string[]> {
  const kinds = ['ip', 'attr:any', 'header:any', 'header:authorization', 'global'];
  const keys = await Promise.all(
    kinds.map((part) => keysOf(subject, [part], settings, isStored(subject) || named)),
  );
  // A user named "global" must not reach the counter that all clients share.
  return [...new Set(keys.flat())].filter((key) => named || key !== 'global');
}
