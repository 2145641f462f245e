// What all of the fleet's documents have in common. On Redis they are under `PREFIXv1:{%fleet}:`, in one hash slot.
//
//   limiters          Each limiter's random id, and the names of its rules.
//   ID:revision       A random text. Every report replaces it, in one compare-and-swap with its other writes.
//   ID:head           The processes and the slices.
//   ID:open:START     The 30 seconds from START, in epoch milliseconds. After a minute it is filed under each period.
//   ID:PERIOD:START   A filed slice.
//
// All but the revision are JSON with a version, `v`. A `minor` version only adds fields. An older process reads the
// rest, and drops those from a document that it rewrites, so both can share a store.
import * as z from 'zod/mini';
import { platform } from 'rate-limiter-core/platform';

export const SPACE = 'fleet';
export const VERSION = 1;
/**
 * 1.1 adds a slice's `shared` and `refusals`, and the totals `overloadMarks` and `outageMarks`.
 * 1.2 adds a process's `rules`, and the total `ruleChanges`.
 */
export const MINOR_VERSION = 2;
/** A little longer than the longest period can reach back. */
export const LIFE_MS = 27 * 3_600_000;

/** A time that a `Date` can hold. */
export const time: z.ZodMiniNumber = z.number().check(z.gte(0), z.lte(8.64e15));

export class NewerFormatError extends Error {
  constructor(version: number) {
    super(
      `The store holds figures in format ${version}, and this version of rate-limiter-kit knows only ` +
        `format ${VERSION}. Upgrade it.`,
    );
  }
}

export function newId(): string {
  return platform.randomText(9, 'base64url');
}

export function encode(content: object): string {
  return JSON.stringify({ v: VERSION, ...content });
}

/** Gives nothing for a document that is missing or damaged. It throws for a newer one, which must not be overwritten. */
export function decode<T>(schema: z.ZodMiniType<T>, text: string | undefined): T | undefined {
  let content: { v?: unknown } | null;
  try {
    content = JSON.parse(text ?? 'null') as typeof content;
  } catch {
    return undefined;
  }
  if (typeof content?.v === 'number' && content.v > VERSION) throw new NewerFormatError(content.v);
  return content?.v === VERSION ? schema.safeParse(content).data : undefined;
}
