import * as z from 'zod/mini';
import { ClientList } from '../client-list';
import { eachList, type Slice, trimSlice } from '../slice';
import { Step } from '../step';
import { type KnownCounter, REASONS, type Totals } from '../types';
import { decode, encode, MINOR_VERSION, time } from './format';
import type { SliceEntry } from './head';

/** `most` bounds each list and the clients. Every report rewrites an open slice, so that one is kept smaller. */
export const OPEN_BOUNDS = { most: 200, bytes: 64_000 };
export const FILED_BOUNDS = { most: 500, bytes: 160_000 };

const count = z.number().check(z.gte(0));
const text = z.nullable(z.string());
/**
 * A row is `[key, keyRule, rule, reason, label, count, ceiling]`, and its true count is at most `ceiling`. A forgotten
 * client has at most `floor`, `clients` is a lower bound, and `shared` holds indexes of rows.
 */
const list = z.object({
  floor: count,
  clients: count,
  rows: z.array(z.tuple([text, text, text, z.nullable(z.enum(REASONS)), text, count, count])),
  shared: z.optional(z.array(z.int())),
});
const schema = z.object({
  // [start, the totals without zeros, [[rule, admitted, delayed, refused, shadow]]]
  steps: z.array(
    z.tuple([time, z.record(z.string(), count), z.array(z.tuple([z.string(), count, count, count, count]))]),
  ),
  lists: z.object({ heaviest: list, refused: list, shadow: list }),
  terms: z.array(
    z.object({
      rule: z.string(),
      algorithm: z.string(),
      cost: count,
      limit: count,
      capacity: count,
      windowMs: count,
      aligned: z.boolean(),
      calendar: z.optional(
        z.object({
          period: z.enum(['day', 'week', 'month']),
          timeZone: z.string(),
          localAnchor: z.optional(z.number()),
          unknown: z.optional(z.boolean()),
        }),
      ),
    }),
  ),
  // The sightings: [label, time, refused, weight, [[index in terms, key]]]
  clients: z.array(z.tuple([text, z.number(), z.boolean(), count, z.array(z.tuple([z.int(), z.string()]))])),
  // [index in clients, reason, rule, key]
  refusals: z.optional(z.array(z.tuple([z.int(), z.enum(REASONS), text, text]))),
});
type Stored = z.infer<typeof schema>;

function storedForm(slice: Slice): Stored {
  // Most clients are on one of a few plans, so each set of terms is written once.
  const terms: Stored['terms'] = [];
  const places = new Map<string, number>();
  const place = ({ key, ...own }: KnownCounter): [number, string] => {
    const id = JSON.stringify(own);
    if (!places.has(id)) places.set(id, terms.push(own) - 1);
    return [places.get(id)!, key];
  };
  return {
    steps: [...slice.steps].map(([startMs, { totals, rules }]) => [
      startMs,
      Object.fromEntries(Object.entries(totals).filter(([, value]) => value > 0)),
      [...rules].map(([rule, counts]) => [
        rule,
        counts.admitted,
        counts.delayed,
        counts.refused,
        counts.shadow,
      ]),
    ]),
    lists: eachList((name) => {
      const { floor, leastClients, rows } = slice.lists[name];
      return {
        floor,
        clients: leastClients,
        rows: rows.map((row) => [
          row.key,
          row.keyRule,
          row.rule,
          row.reason,
          row.label,
          row.count,
          row.ceiling,
        ]),
        shared: rows.flatMap(({ shared }, i) => (shared ? [i] : [])),
      };
    }),
    terms,
    clients: slice.sightings.map(({ label, atMs, refused, weight, counters }) => [
      label,
      atMs,
      refused,
      weight,
      counters.map(place),
    ]),
    refusals: slice.sightings.flatMap(({ refusal }, i) =>
      refusal ? [[i, refusal.reason, refusal.rule, refusal.key]] : [],
    ),
  };
}

/** Leaves out the rarest clients until the text fits. The totals and series are always whole. */
export function encodeSlice(kind: SliceEntry['kind'], slice: Slice): string {
  const bounds = kind === 'open' ? OPEN_BOUNDS : FILED_BOUNDS;
  for (let { most } = bounds; ;) {
    const encoded = encode({ minor: MINOR_VERSION, ...storedForm(trimSlice(slice, most)) });
    const bytes = Buffer.byteLength(encoded);
    if (bytes <= bounds.bytes || most === 0) return encoded;
    most = Math.floor((most * 0.9 * bounds.bytes) / bytes);
  }
}

function stepOf([, totals, rules]: Stored['steps'][number]): Step {
  const step = new Step();
  for (const name of Object.keys(step.totals) as (keyof Totals)[]) step.totals[name] = totals[name] ?? 0;
  for (const [rule, admitted, delayed, refused, shadow] of rules)
    step.rules.set(rule, { admitted, delayed, refused, shadow });
  return step;
}

export function decodeSlice(startMs: number, encoded: string | undefined): Slice | undefined {
  const stored = decode(schema, encoded);
  if (stored === undefined) return undefined;
  const { steps, lists, terms, clients } = stored;
  if (steps.some(([timeMs]) => timeMs < startMs)) return undefined;
  if (clients.some(([, , , , counters]) => counters.some(([place]) => !(place in terms)))) return undefined;
  const refusals = new Map(stored.refusals?.map(([i, reason, rule, key]) => [i, { reason, rule, key }]));
  return {
    startMs,
    steps: new Map(steps.map((step) => [step[0], stepOf(step)])),
    lists: eachList((name) => {
      const shared = new Set(lists[name].shared);
      const rows = lists[name].rows.map(([key, keyRule, rule, reason, label, count, ceiling], i) => ({
        key,
        keyRule,
        rule,
        reason,
        label,
        shared: shared.has(i) || undefined,
        count,
        ceiling,
      }));
      return new ClientList(rows, lists[name].floor, lists[name].clients);
    }),
    sightings: clients.map(([label, atMs, refused, weight, counters], i) => ({
      label,
      atMs,
      refused,
      refusal: refusals.get(i),
      weight,
      counters: counters.map(([place, key]) => ({ ...terms[place]!, key })),
    })),
  };
}
