import * as z from 'zod/mini';
import type { RateLimiterError } from 'rate-limiter-core';
import type { StoredVersion } from 'rate-limiter-core/kernel';
import { fileError } from '../fault';

// Each name has three kinds of document, which one write changes together. The head is all that a process polls.

export const SPACE = 'rules';
export const KEPT_VERSIONS = 100;
const FORMAT = 1;

/** Numbers start again in a store that was emptied, so only the random `id` tells two versions apart. */
const headSchema = z.object({ version: z.int().check(z.positive()), id: z.string() });
const entrySchema = z.extend(headSchema, {
  author: z.string(),
  note: z.nullable(z.string()),
  createdAt: z.int().check(z.gte(0), z.lte(8.64e15)),
});

export type Head = z.output<typeof headSchema>;
export type Entry = z.output<typeof entrySchema>;

export interface DocumentKind<T> {
  encode(value: T): string;
  /** Gives nothing if the document is missing or damaged. Throws if a later release wrote it. */
  decode(text: string | undefined, name: string): T | undefined;
}

export function versionOf({ version, author, note, createdAt }: Entry): StoredVersion {
  return { version, author, note, createdAt };
}

export function titleOf(name: string, version?: number): string {
  return `Stored rules ${JSON.stringify(name)}${version === undefined ? '' : `, version ${version}`}`;
}

function laterFormat(name: string, format: number): RateLimiterError {
  return fileError(
    titleOf(name),
    `They have format ${format}, and this release reads format ${FORMAT}. Upgrade rate-limiter-kit.`,
  );
}

function parsed(text: string | undefined): { format?: unknown } | null {
  try {
    return JSON.parse(text ?? 'null') as { format?: unknown } | null;
  } catch {
    return null;
  }
}

function kind<T extends object>(schema: z.ZodMiniType<T>): DocumentKind<T> {
  return {
    encode: (value) => JSON.stringify({ format: FORMAT, ...value }),
    decode(text, name): T | undefined {
      const data = parsed(text);
      if (typeof data?.format === 'number' && data.format > FORMAT) throw laterFormat(name, data.format);
      return schema.safeParse(data).data;
    },
  };
}

export const HEAD: DocumentKind<Head> = kind(headSchema);
/** The newest first. */
export const HISTORY: DocumentKind<{ entries: Entry[] }> = kind(z.object({ entries: z.array(entrySchema) }));
export const FILE: DocumentKind<{ id: string; text: string }> = kind(
  z.object({ id: z.string(), text: z.string() }),
);

export function headName(name: string): string {
  return `head:${encodeURIComponent(name)}`;
}

export function historyName(name: string): string {
  return `history:${encodeURIComponent(name)}`;
}

/** A version takes the place of the one that leaves the history, so nothing is ever left to delete. */
export function fileName(name: string, version: number): string {
  return `file:${version % KEPT_VERSIONS}:${encodeURIComponent(name)}`;
}
