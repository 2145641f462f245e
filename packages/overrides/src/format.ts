import * as z from 'zod/mini';
import { type Override, RateLimiterError } from 'rate-limiter-core';
import { MAX_LIMIT, readWhole } from 'rate-limiter-core/options';
import { platform } from 'rate-limiter-core/platform';

// docs/formats.md gives this format. The overrides are spread over pages, so that a change rewrites and reloads only one.

export const SPACE = 'overrides';
/** Changes with every write. It is all that a process reads while nothing changes. */
export const VERSION = 'version';
/** Gives the version that last wrote each page. */
export const INDEX = 'index';
export const PAGE_COUNT = 512;
export const FORMAT = 1;

export interface Page {
  readonly version: string;
  readonly overrides: readonly Override[];
}

type Row = [
  rule: string,
  key: string | null,
  limit: number | 'unlimited',
  burst: number | 'unlimited' | null,
  expiresAt: number | null,
  note: string | null,
  createdAt: number,
];

export function pageName(page: number): string {
  return `page-${page}`;
}

export function pageOf({ rule, key }: Pick<Override, 'rule' | 'key'>): number {
  const identity = JSON.stringify([rule, key]);
  return parseInt(platform.hash('sha256', identity, 'hex').slice(0, 4), 16) % PAGE_COUNT;
}

/** Gives nothing for a document that is missing or damaged. Throws for one of a later release, which must stay as it is. */
export function parseDocument(text: string | undefined): Record<string, unknown> | undefined {
  let document: Record<string, unknown> | null;
  try {
    document = JSON.parse(text ?? '') as typeof document;
  } catch {
    return undefined;
  }
  if (typeof document?.format !== 'number') return undefined;
  if (document.format === FORMAT) return document;
  throw new RateLimiterError(
    'STORE_UNAVAILABLE',
    `The overrides have format ${document.format}, and this release reads format ${FORMAT}. Upgrade the package.`,
  );
}

const indexSchema = z.array(z.string()).check(z.length(PAGE_COUNT));

/** An empty page has the version ''. */
export function encodeIndex(versions: readonly string[]): string {
  return JSON.stringify({ format: FORMAT, pages: versions });
}

export function decodeIndex(text: string | undefined): string[] | undefined {
  return indexSchema.safeParse(parseDocument(text)?.pages).data;
}

export function encodePage({ version, overrides }: Page): string {
  const rows = overrides.map(({ rule, key, limit, burst, expiresAt, note, createdAt }): Row => [
    rule,
    key,
    limit === Infinity ? 'unlimited' : limit,
    burst === Infinity ? 'unlimited' : burst,
    expiresAt,
    note,
    createdAt,
  ]);
  return JSON.stringify({ format: FORMAT, version, overrides: rows });
}

function isAmount(value: unknown): boolean {
  return value === 'unlimited' || (typeof value === 'number' && readWhole(value, 0, MAX_LIMIT) !== undefined);
}

/** Checked by hand, because a new process reads up to 100,000 of these while requests wait. */
function isRow(row: unknown): row is Row {
  return (
    Array.isArray(row) &&
    typeof row[0] === 'string' &&
    (row[1] === null || typeof row[1] === 'string') &&
    isAmount(row[2]) &&
    (row[3] === null || isAmount(row[3])) &&
    (row[4] === null || typeof row[4] === 'number') &&
    (row[5] === null || typeof row[5] === 'string') &&
    typeof row[6] === 'number'
  );
}

function fromRow([rule, key, limit, burst, expiresAt, note, createdAt]: Row): Override {
  return {
    rule,
    key,
    limit: limit === 'unlimited' ? Infinity : limit,
    burst: burst === 'unlimited' ? Infinity : burst,
    expiresAt,
    note,
    createdAt,
  };
}

export function decodePage(text: string | undefined): Page | undefined {
  const { version, overrides: rows } = parseDocument(text) ?? {};
  if (typeof version !== 'string' || !Array.isArray(rows) || !rows.every(isRow)) return undefined;
  return { version, overrides: rows.map(fromRow) };
}
