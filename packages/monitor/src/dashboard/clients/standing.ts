import type { Charge } from 'rate-limiter-core';
import { UNLIMITED } from 'rate-limiter-core/algorithms';
import { resultOf } from 'rate-limiter-core/kernel';
import type { Parts } from 'rate-limiter-limiter';
import { formatCount, formatLimit, roughly } from '../format';
import { overrideRow, toLimit } from '../override-row';
import { coverageOf, summarize } from '../rule-summary';
import type { Counter } from './counter';
import { LEAST_BLOCK_MS, peek } from './peek';
import { chargesByPlan, type Terms, termsOf } from './terms';
import type { Standing } from './types';

/** A counter as the store has it now. */
export interface Reading {
  readonly counter: Counter;
  readonly row: Standing;
  /** Whether the store holds a count, a block or an override under this key, or a request was seen with it. */
  readonly exists: boolean;
  readonly storeDown: boolean;
}

/** The wait for the limit alone, which is not what a peek gives while a block is in force. */
async function limitWaitMs(engine: Parts, charge: Charge): Promise<number | undefined> {
  return (await peek(engine, { ...charge, rule: { ...charge.rule, ignoresBlocks: true } }))?.retryAfterMs;
}

async function planDetails(engine: Parts, counter: Counter): Promise<string[]> {
  const details = (await chargesByPlan(engine, counter)).map(async ([plan, charge]) => {
    const waitMs = await limitWaitMs(engine, charge);
    if (waitMs === undefined) return [];
    const limit = formatLimit(charge.capacity === UNLIMITED ? 'unlimited' : charge.limit);
    const wait = waitMs === Infinity ? '' : ` for ${roughly(waitMs)}`;
    return [`With ${plan} (${limit}), it is ${waitMs === 0 ? 'within the limit' : `refused${wait}`}.`];
  });
  return (await Promise.all(details)).flat();
}

function detailsOf({ charge, source, costKnown }: Terms): string[] {
  return [
    source === 'last request' && 'The limit is that of its last request.',
    charge.cost > 1 && `A request costs ${formatCount(charge.cost)}.`,
    !costKnown && 'A function sets the cost, so a request may cost more than is left.',
  ].filter((detail) => detail !== false);
}

export async function read(engine: Parts, counter: Counter): Promise<Reading> {
  const { rule, key, label, relation, basis, last } = counter;
  const { definition } = rule;
  const override = engine.overrides?.find(rule.name, key);
  const row: Standing = {
    rule: rule.name,
    key,
    label,
    relation,
    shadow: rule.stored.shadow,
    global: rule.global,
    by: summarize(definition).key,
    match: coverageOf(definition),
    state: 'unknown',
    blockedMs: 0,
    waitMs: 0,
    details: [],
    override: override && overrideRow(engine, override),
  };
  const terms = await termsOf(engine, counter);
  const { charge, source } = terms;
  const count = await peek(engine, { ...charge, cost: 0 });
  const isStored = count !== undefined && (count.used > 0 || count.blockedMs > 0);
  const exists = isStored || last !== undefined || override?.key === key;
  const reading = { counter, row, exists, storeDown: false };
  if (count === undefined) return { ...reading, storeDown: true };
  if (!exists && basis !== 'known') return { ...reading, row: { ...row, state: 'unused' } };

  const limitMs = source === undefined ? 0 : await limitWaitMs(engine, charge);
  if (limitMs === undefined) return { ...reading, storeDown: true };
  row.blockedMs = count.blockedMs > LEAST_BLOCK_MS ? count.blockedMs : 0;
  row.waitMs = limitMs === Infinity ? 'never' : Math.max(limitMs, row.blockedMs);
  row.used = terms.usedKnown ? count.used : undefined;
  if (source === undefined) {
    row.details = ["The limit depends on the client's request.", ...(await planDetails(engine, counter))];
  } else {
    const { limit } = resultOf(charge, count);
    row.limit = toLimit(limit);
    // A result has nothing left during a block, which would hide what an unblock gives back.
    if (limit !== Infinity) row.remaining = Math.min(limit, Math.max(0, charge.capacity - count.used));
    row.details = detailsOf(terms);
  }
  if (row.blockedMs > 0) row.state = 'blocked';
  else if (limitMs > 0) row.state = 'refused';
  else if (source !== undefined && (terms.costKnown || count.used === 0)) row.state = 'within';
  return reading;
}
