import * as z from 'zod/mini';
import { ALGORITHM_NAMES } from '../algorithms/algorithm';
import { DAY_MS } from '../algorithms/time-zone';
import { RateLimiterError } from '../errors';
import { platform } from '../platform/platform';
import type { RuleSet } from '../rules/rule-set';
import type { Charge, ChargeRef } from '../store';
import { badArgument, durationOf } from './arguments';

// A receipt is `rl1.BODY.CHECKSUM`. docs/formats.md gives the format.

const PREFIX = 'rl1';
const CHECKSUM_LENGTH = 22;
const MOST_LENGTH = 262_144;

/** One rule's charge, as a decision hands it over. */
export interface HandedCharge {
  readonly charge: Charge;
  readonly ref: ChargeRef;
  readonly charged: number;
  /** How much of `charged` a refund to `ref` can give back. */
  readonly refundable: number;
  /** How much already counts toward a block. */
  readonly confirmed: number;
  /** When the estimate's reservation was charged, if it has one. */
  readonly reservedAt: number | undefined;
}

function receiptSchema(): z.ZodMiniType<Receipt> {
  const whole = z.int().check(z.nonnegative());
  const flag = z.optional(z.boolean());
  const calendar = z.object({
    period: z.enum(['day', 'week', 'month']),
    timeZone: z.string(),
    localAnchor: z.optional(z.int()),
    unknown: flag,
    assumed: flag,
  });
  const line = z.object({
    rule: z.string(),
    algorithm: z.enum(ALGORITHM_NAMES),
    key: z.string(),
    quota: z.tuple([whole, whole, whole]),
    units: z.tuple([whole, whole, whole, whole]),
    chargedAt: z.int(),
    reservedAt: z.optional(z.int()),
    calendar: z.optional(calendar),
    aligned: flag,
    soft: flag,
    shadow: flag,
    takesCost: flag,
  });
  return z.object({ id: z.string(), expiresAt: z.int(), takesNumber: z.boolean(), lines: z.array(line) });
}

export interface ReceiptLine extends Pick<Charge, 'key' | 'calendar'> {
  readonly rule: string;
  readonly algorithm: Charge['rule']['algorithm'];
  readonly quota: readonly [limit: number, capacity: number, windowMs: number];
  readonly units: readonly [estimate: number, charged: number, refundable: number, confirmed: number];
  readonly chargedAt: number;
  readonly reservedAt?: number | undefined;
  readonly aligned?: boolean | undefined;
  readonly soft?: boolean | undefined;
  readonly shadow?: boolean | undefined;
  /** Whether a total that is one number is for this rule. */
  readonly takesCost?: boolean | undefined;
}

export interface Receipt {
  readonly id: string;
  readonly expiresAt: number;
  /** Whether a total may be one number. */
  readonly takesNumber: boolean;
  readonly lines: readonly ReceiptLine[];
}

function lineOf(handed: HandedCharge, takesCost: boolean): ReceiptLine {
  const { charge, ref, charged, refundable, confirmed, reservedAt } = handed;
  const { rule, key, cost, limit, capacity, windowMs, calendar } = charge;
  return {
    rule: rule.name,
    algorithm: rule.algorithm,
    key,
    quota: [limit, capacity, windowMs],
    units: [cost, charged, refundable, confirmed],
    chargedAt: ref.chargedAt,
    reservedAt,
    calendar,
    // JSON leaves out what is undefined.
    aligned: charge.aligned || undefined,
    soft: ref.soft || undefined,
    shadow: rule.shadow || undefined,
    takesCost: takesCost || undefined,
  };
}

function checksumOf(text: string): string {
  return platform.hash('sha256', text, 'base64url').slice(0, CHECKSUM_LENGTH);
}

export function receiptTtlMs(ttl: unknown = DAY_MS): number {
  const ttlMs = durationOf('"ttl"', ttl, 1);
  if (ttlMs <= 7 * DAY_MS) return ttlMs;
  throw badArgument('"ttl" must be at most 7 days', ttl);
}

/** Closes the settlements, and writes what is left to settle. */
export function issueReceipt(
  rules: RuleSet,
  settlements: readonly { handOver(takesCost: (rule: string) => boolean): HandedCharge[] }[],
  expiresAt: number,
  isDegraded: boolean,
): string {
  const meant = rules.takingCost;
  const takesCost = (rule: string): boolean => meant.some(({ name }) => name === rule);
  const receipt: Receipt = {
    id: platform.randomText(12, 'base64url'),
    expiresAt,
    takesNumber: meant.length > 0 || rules.rules.length === 0,
    lines: settlements
      .flatMap((settlement) => settlement.handOver(takesCost))
      .map((handed) => (isDegraded ? { ...handed, refundable: 0 } : handed))
      .map((handed) => lineOf(handed, takesCost(handed.charge.rule.name))),
  };
  const body = platform.toBase64url(JSON.stringify(receipt));
  return `${PREFIX}.${body}.${checksumOf(`${PREFIX}.${body}`)}`;
}

export function refuseReceipt(cause: string): RateLimiterError {
  return new RateLimiterError('INVALID_ARGUMENT', `The receipt ${cause}.`, { option: 'receipt' });
}

let schema: z.ZodMiniType<Receipt> | undefined;

/** The message never quotes the text, which may be a secret that was passed by mistake. */
export function readReceipt(text: unknown): Receipt {
  if (typeof text !== 'string') throw refuseReceipt('must be the text that decision.receipt() returned');
  const [, prefix, body, checksum] =
    (text.length <= MOST_LENGTH && /^(rl\d+)\.([\w-]+)\.([\w-]+)$/.exec(text)) || [];
  if (checksum !== checksumOf(`${prefix}.${body}`)) throw refuseReceipt('is damaged, or is not a receipt');
  if (prefix !== PREFIX)
    throw refuseReceipt(
      `has format ${prefix!.slice(2)}, and this release reads format 1. Upgrade the package`,
    );
  try {
    return (schema ??= receiptSchema()).parse(JSON.parse(platform.fromBase64url(body!)));
  } catch {
    throw refuseReceipt('is damaged, or is not a receipt');
  }
}
