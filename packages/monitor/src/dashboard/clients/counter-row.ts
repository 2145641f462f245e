import type { Admin, LimitStatus, NamedRule } from 'rate-limiter-limiter/admin';
import { describeRule } from 'rate-limiter-report';
import { formatCount, formatLimit, roughly } from 'rate-limiter-report/format';
import { overrideRow, toLimit } from '../override-row';
import type { Counter } from './counter';
import type { CounterId, CounterRow } from './types';

/** A counter as the store has it now. */
export interface Reading {
  readonly counter: Counter;
  readonly row: CounterRow;
  /** Whether the store holds a count, a block or an override under this key, or a request was seen with it. */
  readonly exists: boolean;
  readonly storeDown: boolean;
}

const MOST_PLANS = 8;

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
  const names = Object.keys(table.values);
  if (names.length > MOST_PLANS) return [];
  // No table lists this value, so it gets the default.
  const details = (table.default === undefined ? names : [...names, '\0']).map(async (name) => {
    const terms = await admin.termsWith(id, { [table.by]: name });
    const limit = terms && (await admin.status(id, { terms }))?.limit;
    if (terms === undefined || limit === undefined) return [];
    const plan = name === '\0' ? `any other ${table.by}` : `${table.by} ${name}`;
    const amount = formatLimit(limit.amount === Infinity ? Infinity : terms.limit);
    const wait = limit.retryAfterMs === Infinity ? '' : ` for ${roughly(limit.retryAfterMs)}`;
    return [
      `With ${plan} (${amount}), it is ${limit.retryAfterMs === 0 ? 'within the limit' : `refused${wait}`}.`,
    ];
  });
  return (await Promise.all(details)).flat();
}

function detailsOf({ source, cost, costKnown }: LimitStatus): string[] {
  return [
    source === 'last request' && 'The limit is that of its last request.',
    cost > 1 && `A request costs ${formatCount(cost)}.`,
    !costKnown && 'A function sets the cost, so a request may cost more than is left.',
  ].filter((detail) => detail !== false);
}

export async function read(admin: Admin, counter: Counter): Promise<Reading> {
  const { rule, key, label, relation, basis, last } = counter;
  const { definition } = rule;
  const id = { rule: rule.name, key };
  const override = admin.overrideOf(id);
  const row: CounterRow = {
    ...id,
    label,
    relation,
    shadow: rule.shadow,
    global: rule.global,
    by: describeRule(definition).key,
    match: coverageOf(definition),
    state: 'unknown',
    blockedMs: 0,
    waitMs: 0,
    details: [],
    override: override && overrideRow(admin, override),
  };
  const status = await admin.status(id, counter);
  const exists = status?.isStored === true || last !== undefined || override?.key === key;
  const reading = { counter, row, exists, storeDown: status === undefined };
  if (status === undefined) return reading;
  if (!exists && basis !== 'known') return { ...reading, row: { ...row, state: 'unused' } };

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
    row.details = detailsOf(limit);
  }
  if (blockedMs > 0) row.state = 'blocked';
  else if (limitMs > 0) row.state = 'refused';
  else if (limit !== undefined && (limit.costKnown || used === 0)) row.state = 'within';
  return reading;
}
