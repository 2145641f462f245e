// What all of the fleet's documents have in common. docs/dashboard.md describes the format.
import * as z from 'zod/mini';
import { platform } from 'rate-limiter-core/platform';

export const SPACE = 'fleet';
export const VERSION = 1;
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
