// Words that both the handler and the page use.
import type { Reason } from '../figures/types';

export const REASON_WORDS: Record<Reason, string> = {
  limit: 'over the limit',
  blocked: 'blocked',
  global: 'the limit for everyone is spent',
  denied: 'on the deny list',
  store: 'the store was down',
  overload: 'shed under overload',
};

export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

function shortPart(part: string): string {
  if (/^~h:[\w-]{22}$/.test(part)) return `${part.slice(0, 13)}…`;
  return part.startsWith('~ip:') ? `${part.slice('~ip:'.length)} (no key)` : part;
}

/** A stored key as a person would read it. */
export function shortKey(key: string): string {
  try {
    const parts = key.startsWith('["') ? (JSON.parse(key) as string[]) : [];
    if (parts.length > 1) return parts.map(shortPart).join(' + ');
  } catch {
    // A client's own text can start as a combined key does.
  }
  return shortPart(key);
}
