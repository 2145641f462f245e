import assert from 'node:assert/strict';
import type { RequestListener } from 'node:http';
import type { Limiter, Store } from 'rate-limiter-kit';
import { addresses } from '../harness/addresses';
import { API_KEY_HEADER, type KeyKind } from '../harness/clients';

/** High enough that every request is admitted. */
export const LIMIT = 1_000_000;
export const WINDOW_MS = 60_000;
export const CLIENTS = 10_000;

export const OURS = 'rate-limiter-kit';
export const BARE = 'bare';
/** No limiter, only three constant headers: the least that any limiter which reports its limit can add. */
export const HEADERS_ONLY = 'headers only';
export const CONSTANT_HEADERS = [
  ['X-RateLimit-Limit', String(LIMIT)],
  ['X-RateLimit-Remaining', String(LIMIT - 1)],
  ['X-RateLimit-Reset', '2000000000'],
] as const;

export interface AppSetup {
  framework: 'Express' | 'Koa' | 'Fastify' | 'NestJS on Express' | 'NestJS on Fastify' | 'Hono';
  limiter: string;
  /** How many limits apply to each request. */
  limits: number;
  /** What the limits count by. Default: the IPv4 address. */
  keys?: KeyKind;
  /** The shortest window. Default: a minute. */
  windowMs?: number;
  /** How many overrides our limiter has. Without it, the option is off. */
  overrides?: number | undefined;
  /** Whether our `overload` option is on. If it is given at all, responses also close, which frees their slots. */
  overload?: boolean;
}

export type AppFactory = (setup: AppSetup) => Promise<RequestListener>;

/** Calls only the limiters of a set-up, and then `onPassed`. */
export type MiddlewareFactory = (setup: AppSetup, onPassed: () => void) => Promise<RequestListener>;

/** The shortest window, twice that, and so on. */
export function windowsMs({ limits, windowMs = WINDOW_MS }: AppSetup): number[] {
  return Array.from({ length: limits }, (_, index) => windowMs * (index + 1));
}

interface Rule {
  limit: number;
  window: number;
  key: 'ip' | `header:${string}`;
}

export async function ourOptions(
  setup: AppSetup,
): Promise<
  (Rule & { overrides: boolean; overload: boolean }) | { rules: (Rule & { name: string })[]; store: Store }
> {
  const key = setup.keys === 'API key' ? (`header:${API_KEY_HEADER}` as const) : 'ip';
  if (setup.limits === 1)
    return {
      key,
      limit: LIMIT,
      window: setup.windowMs ?? WINDOW_MS,
      overrides: setup.overrides !== undefined,
      overload: setup.overload ?? false,
    };
  // Imported here, so that a peer's process never loads our code.
  const { memoryStore } = await import('rate-limiter-kit');
  return {
    rules: windowsMs(setup).map((window) => ({ name: `per-${window}`, limit: LIMIT, window, key })),
    // Each copy of a peer has a store of its own, so each rule gets the room of a default store.
    store: memoryStore({ maxKeys: setup.limits * 1_000_000 }),
  };
}

/** Every other client gets one. It repeats the limit, so that all responses are alike. */
export async function addOverrides(
  limiter: Pick<Limiter, 'override'>,
  { overrides = 0 }: AppSetup,
): Promise<void> {
  const subjects = addresses(overrides * 2).filter((_, i) => i % 2 === 0);
  await Promise.all(subjects.map((subject) => limiter.override({ rule: 'default', subject, limit: LIMIT })));
}

/** Proves from the bytes of a response's head that the contender ran and counted. */
export function assertLimited({ limiter }: AppSetup, head: string): void {
  assert.match(head, /^HTTP\/1\.1 200 /);
  if (limiter === BARE) return assert.doesNotMatch(head, /ratelimit/i);
  // hono-rate-limiter sends them without the `X-`, or as the fields of one header.
  const header = (name: string): number =>
    Number(
      new RegExp(`^(?:(?:x-)?ratelimit-${name}: |ratelimit: .*${name}=)([\\d.]+)`, 'im').exec(head)?.[1],
    );
  const counted = header('limit') === LIMIT && header('remaining') < LIMIT && header('reset') > 0;
  assert(counted, `${limiter} did not set its headers:\n${head}`);
}
