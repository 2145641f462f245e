import {
  type Admin,
  type KnownTerms,
  type LimitStatus,
  type NamedRule,
  type RuleInfo,
  tiersOf,
} from 'rate-limiter-limiter/admin';
import { describeRule, inUnit } from 'rate-limiter-report';
import { formatLimit, roughly } from 'rate-limiter-report/format';
import type { CounterId } from '../figures/types';
import { overrideRow, toLimit } from '../override-row';
import type { StoredState } from './types';

/** A counter to read, with what is known of its client's terms. */
export interface Counter extends KnownTerms {
  readonly rule: RuleInfo;
  readonly key: string;
  /** Whether the look-up itself names it. If not, only a request that was seen ties it to the client. */
  readonly isDirect: boolean;
}

export interface Reading extends Counter {
  readonly stored: StoredState;
  /** Whether the limit is that of the last request, and so may be out of date. */
  readonly isAssumed: boolean;
  readonly storeDown: boolean;
}

/** A look-up shares the connection with decisions, and must not hold them up. */
const MOST_AT_ONCE = 32;
const MOST_PLANS = 8;

export async function inTurns<T, R>(items: readonly T[], ask: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let at = 0; at < items.length; at += MOST_AT_ONCE)
    results.push(...(await Promise.all(items.slice(at, at + MOST_AT_ONCE).map(ask))));
  return results;
}

/** The requests that a rule covers, unless it covers all. A route's rule is named after its method and URL pattern. */
export function coverageOf(definition: NamedRule): string | undefined {
  return describeRule(definition).match ?? (/^[A-Z-]+ [/*]/.test(definition.name) ? 'its route' : undefined);
}

/** Where the limit comes from a table and the client's entry is not known: what each entry would give. */
async function planDetails(
  admin: Admin,
  id: CounterId,
  { limit: table, window }: NamedRule,
): Promise<string[]> {
  if (typeof table !== 'object' || typeof window === 'function') return [];
  const plans = tiersOf({ limit: table });
  if (plans.length > MOST_PLANS) return [];
  const by = [table.by].flat();
  // No table lists this value, so it gets the default.
  if (table.default !== undefined)
    plans.push({ label: `any other ${by.join(' or ')}`, attrs: { [by[0]!]: '\0' } });
  const details = plans.map(async ({ label, attrs }) => {
    const terms = await admin.termsWith(id, attrs);
    const limit = terms && (await admin.status(id, { terms }))?.limit;
    if (terms === undefined || limit === undefined) return [];
    const amount = formatLimit(limit.amount === Infinity ? Infinity : terms.limit);
    const wait = limit.retryAfterMs === Infinity ? '' : ` for ${roughly(limit.retryAfterMs)}`;
    return [
      `With ${label} (${amount}), it is ${limit.retryAfterMs === 0 ? 'within the limit' : `refused${wait}`}.`,
    ];
  });
  return (await Promise.all(details)).flat();
}

function detailsOf({ source, cost, costKnown }: LimitStatus, { unit, definition }: RuleInfo): string[] {
  return [
    source === 'last request' && 'The limit is that of its last request.',
    cost > 1 && `A request costs ${inUnit(cost, unit)}.`,
    !costKnown &&
      `${typeof definition.cost === 'string' ? 'An attribute' : 'A function'} sets the cost, so a request may cost more than is left.`,
  ].filter((detail) => detail !== false);
}

export async function read(admin: Admin, counter: Counter): Promise<Reading> {
  const { definition } = counter.rule;
  const id = { rule: counter.rule.name, key: counter.key };
  const override = admin.overrideOf(id);
  const row: StoredState = {
    state: 'unknown',
    blockedMs: 0,
    waitMs: 0,
    details: [],
    override: override && overrideRow(admin, override),
  };
  const status = await admin.status(id, counter);
  const isAssumed = status?.limit?.source === 'last request';
  const reading = { ...counter, stored: row, isAssumed, storeDown: status === undefined };
  if (status === undefined) return reading;

  const { blockedMs, used, usedKnown, limit } = status;
  const limitMs = limit?.retryAfterMs ?? 0;
  row.blockedMs = blockedMs;
  row.waitMs = limitMs === Infinity ? 'never' : Math.max(limitMs, blockedMs);
  row.used = usedKnown ? used : undefined;
  if (limit === undefined) {
    row.details = [
      "The limit depends on the client's request.",
      ...(await planDetails(admin, id, definition)),
    ];
  } else {
    row.limit = toLimit(limit.amount);
    if (limit.amount !== Infinity) row.remaining = limit.remaining;
    row.details = detailsOf(limit, counter.rule);
  }
  if (blockedMs > 0) row.state = 'blocked';
  else if (limitMs > 0) row.state = 'refused';
  else if (limit !== undefined) row.state = 'within';
  return reading;
}
