import {
  type Amendment,
  type Charge,
  type ChargeResult,
  type Cost,
  RateLimiterError,
  type StoreRule,
} from 'rate-limiter-core';
import { traitsOf, UNLIMITED } from 'rate-limiter-core/algorithms';
import {
  isExceeded,
  type Kernel,
  markerRule,
  markerUntil,
  readReceipt,
  type Receipt,
  type ReceiptLine,
  refuseReceipt,
} from 'rate-limiter-core/kernel';
import { checkCostTable, type Costs, fitsNoRule, readCost, ruleNamed } from 'rate-limiter-core/rules';
import { reservationOf } from 'rate-limiter-notices';
import type { Parts } from './assemble';

/** One rule's part of the settling. */
interface Item {
  readonly line: ReceiptLine;
  /** As it was admitted. */
  readonly charge: Charge;
  /** There is none if the caller did not name the rule. */
  readonly total: number | undefined;
}

/** The receipt says all that the count needs. Notices and blocks need this limiter to have the rule too. */
function chargeOf({ activeRules }: Kernel, line: ReceiptLine): Charge {
  const { rule: name, algorithm, key, quota, units, aligned = false, calendar, shadow = false } = line;
  const own = activeRules.all.find(({ stored }) => stored.name === name && stored.algorithm === algorithm);
  const rule = own?.stored ?? {
    ...markerRule({ name }, ''),
    name,
    algorithm,
    traits: traitsOf(algorithm),
    shadow,
  };
  return {
    rule,
    key,
    cost: units[0],
    limit: quota[0],
    capacity: quota[1],
    windowMs: quota[2],
    aligned,
    calendar,
  };
}

function totalsOf({ activeRules }: Kernel, { lines, takesNumber }: Receipt, total: Cost): Costs {
  if (typeof total !== 'object' || total === null) {
    const amount = readCost(total);
    if (!takesNumber && lines.length > 0) throw fitsNoRule(lines[0]!.rule, amount);
    return new Map(lines.filter(({ takesCost }) => takesCost).map(({ rule }) => [rule, amount]));
  }
  checkCostTable(total);
  const names = [...new Set([...lines.map(({ rule }) => rule), ...activeRules.all.map(({ name }) => name)])];
  // A route's rule has the route before its name.
  const fullName = (name: string): string =>
    lines.some(({ rule }) => rule === name)
      ? name
      : (names.find((each) => each.endsWith(` ${name}`)) ?? name);
  const known = names.map((name) => ({ name }));
  const entries = Object.entries(total).map(([name, value]) => [fullName(name), readCost(value)] as const);
  // A request that no rule counted has nothing to tell its rules by.
  if (lines.length > 0) for (const [name] of entries) ruleNamed(known, name);
  return new Map(entries);
}

/** A charge that no limit or block refuses. With `refundOf` it is a refund. */
function unrefusable(charge: Charge, cost: number, refundOf?: number): Charge {
  // The marker tells whether it has run, so the store need not keep its reply as well.
  const rule: StoreRule = { ...charge.rule, shadow: false, ignoresBlocks: true, reconcilesFromMs: Infinity };
  return { ...charge, rule, cost, capacity: UNLIMITED, ...(refundOf !== undefined && { refundOf }) };
}

function refundOf({ line: { units }, total }: Item): number {
  const [, charged, refundable] = units;
  return Math.max(0, Math.min(refundable, charged - (total ?? charged)));
}

function changeOf(item: Item): Charge {
  const { line, charge, total = 0 } = item;
  const refund = line.soft ? 0 : refundOf(item);
  return refund > 0
    ? unrefusable(charge, refund, line.chargedAt)
    : unrefusable(charge, Math.max(0, total - line.units[1]));
}

/** What no charge can say. It is sent by the call that took the marker. */
function amendmentsOf(item: Item): Amendment[] {
  const { line, charge, total = 0 } = item;
  const ref = { chargedAt: line.chargedAt, soft: line.soft === true };
  const refund = ref.soft && charge.rule.overdraft !== undefined ? refundOf(item) : 0;
  const confirm = charge.rule.confirms ? total - line.units[3] : 0;
  const amendments: Amendment[] = [
    { action: 'refund', charge, ref, amount: refund },
    { action: 'confirm', charge, ref, amount: confirm },
  ];
  return amendments.filter(({ amount }) => amount > 0);
}

async function ask(
  { store, settings }: Kernel,
  charges: readonly Charge[],
  mode: 'attempt' | 'peek',
): Promise<ChargeResult[]> {
  const answers = await store.decide(charges, mode, settings.storeTimeout);
  if (!answers.includes(undefined)) return answers as ChargeResult[];
  const message = `The ${store.kind} store gave no answer. Settle the receipt again: it counts only once.`;
  throw new RateLimiterError('STORE_UNAVAILABLE', message);
}

/**
 * The changes to one key are decided together with a marker, so the store takes them once however often they are sent.
 * The marker has that key, which puts them all in one hash slot.
 */
async function settleKey(
  kernel: Kernel,
  { id, expiresAt }: Receipt,
  items: readonly Item[],
): Promise<boolean> {
  const { rule, key } = items[0]!.charge;
  const marker = markerUntil(markerRule(rule, `settled ${id}`), key, expiresAt);
  const reservations = items.flatMap(({ line: { reservedAt }, charge }) =>
    reservedAt === undefined ? [] : unrefusable(reservationOf(charge), charge.cost, reservedAt),
  );
  const [first, ...results] = await ask(kernel, [marker, ...items.map(changeOf), ...reservations], 'attempt');
  const amendments = first!.allowed ? items.flatMap(amendmentsOf) : [];
  if (amendments.length > 0) await kernel.amend(amendments);
  return items.some(({ charge, total }, i) => total !== undefined && isExceeded(charge, results[i]!.used));
}

export async function settleReceipt(
  { kernel, notices }: Parts,
  text: string,
  total: Cost,
): Promise<{ exceeded: boolean }> {
  kernel.activeRules.checkOpen();
  const receipt = readReceipt(text);
  const totals = totalsOf(kernel, receipt, total);
  const items = receipt.lines.map((line) => ({
    line,
    charge: chargeOf(kernel, line),
    total: totals.get(line.rule),
  }));
  if (items.length === 0) return { exceeded: false };

  // The marker ends by the store's clock, so that clock says whether the receipt has expired.
  const [reading] = await ask(kernel, [unrefusable(items[0]!.charge, 0)], 'peek');
  if (reading!.decidedAt >= receipt.expiresAt)
    throw refuseReceipt(`expired at ${new Date(receipt.expiresAt).toISOString()}`);

  const keys = [...new Set(items.map(({ line }) => line.key))];
  const exceeded = await Promise.all(
    keys.map((key) =>
      settleKey(
        kernel,
        receipt,
        items.filter(({ line }) => line.key === key),
      ),
    ),
  );
  await notices.review(items.map(({ charge }) => charge));
  return { exceeded: exceeded.includes(true) };
}
