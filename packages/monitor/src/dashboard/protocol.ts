// What the page and the handler say to each other. Both sides import this file.
import type { Period, Rankings, Traffic } from './figures/types';

export * from './figures/types';

/**
 * Carries a call, as percent-encoded JSON. Unlike a body, a header is still there after a body parser has run; unlike
 * a query, it stays out of access logs; and no form or link on another site can set it.
 */
export const CALL_HEADER = 'x-rate-limiter-call';

/** What an owner typed, or the key under which a rule stores a client. */
export type Client = { text: string } | { key: string; rule: string };

export type Call =
  | { action: 'overview'; period: Period }
  | { action: 'blocks' }
  | { action: 'lookup'; client: Client }
  | { action: 'reset'; client: Client; rules: string[] }
  | { action: 'block'; client: Client; rules: string[]; duration: string };

export function methodOf({ action }: Call): 'GET' | 'POST' {
  return action === 'reset' || action === 'block' ? 'POST' : 'GET';
}

export interface RuleSummary {
  name: string;
  algorithm: string;
  shadow: boolean;
  limit: string;
  key: string;
  match: string;
  notes: string[];
}

export interface Overview {
  process: { host: string; pid: number; sinceMs: number };
  store: { store: string; remote: boolean; healthy: boolean; keys: number; evictions: number };
  rules: RuleSummary[];
  traffic: Traffic;
  clients: Rankings;
}

export interface Blocks {
  total: number;
  rows: { rule: string; key: string; retryAfterMs: number }[];
}

export interface Standing {
  rule: string;
  /** What the rule counts by, in words. */
  by: string;
  shadow: boolean;
  /** Absent if neither the store nor a recent request can tell. JSON has no Infinity. */
  count?: { limit: number; remaining: number; resetAfterMs: number } | 'unlimited';
  /** What the store has counted, which it can tell even where the limit is not known. */
  used?: number;
  /** Set if `count` is as of a request this long ago, and not read from the store. */
  ageMs?: number;
  blockedMs: number;
}

export function isInUse({ blockedMs, count, used = 0 }: Standing): boolean {
  return blockedMs > 0 || used > 0 || (typeof count === 'object' && count.remaining < count.limit);
}

export interface Lookup {
  notes: string[];
  rows: Standing[];
}

export interface Answers {
  overview: Overview;
  blocks: Blocks;
  lookup: Lookup;
  reset: object;
  block: object;
}
