import type { Charge } from 'rate-limiter-core';
import { termsOf } from 'rate-limiter-limiter/admin';
import { Counted, HeavyHitters } from 'rate-limiter-report';
import { ClientList, type CountedRow } from './client-list';
import { MOST_IN_MEMORY } from './history';
import { mergeClients, type RememberedClient, trimClients } from './known-clients';
import { eachList, floorTo, type Slice } from './slice';
import { Step } from './step';
import { type KnownCounter, type ListName, PERIODS, type Reason } from './types';

const MOST_KEYS = 2048;
const NO_CHARGES: readonly Charge[] = [];

/** A key's count, and what its last request was. */
export class LastRequest extends Counted {
  /** Of any of its requests. It is `undefined` until a label has been asked for. */
  label: string | null | undefined = undefined;
  charges = NO_CHARGES;
  /** An address can be shared, so the last request has a label of its own. */
  lastLabel: string | null | undefined = undefined;
  atMs = 0;
  refused = false;
}

/** What a refusal's row has beside its key. Rule names hold no line break. In the heaviest list a group is a rule. */
export function refusalGroup(reason: Reason, rule: string, keyRule: string): string {
  return `${reason}\n${rule}\n${keyRule}`;
}

function rowOf(list: ListName, { group, key, label = null, count, ceiling }: LastRequest): CountedRow {
  const [reason, rule, keyRule] = list === 'heaviest' ? [null, group, group] : group.split('\n');
  return {
    key: key || null,
    keyRule: keyRule || null,
    rule: rule || null,
    reason: reason as Reason | null,
    label,
    count,
    ceiling,
  };
}

function counterOf(charge: Charge): KnownCounter {
  return { rule: charge.rule.name, algorithm: charge.rule.algorithm, key: charge.key, ...termsOf(charge) };
}

/** What is counted during one step, in the shape that is cheapest for a request to add to. */
export class Tally {
  readonly step = new Step();
  readonly lists = eachList(() => new HeavyHitters(MOST_KEYS, LastRequest));
  /** How many labels have been asked for. */
  readonly labels = { admitted: 0, refused: 0 };

  constructor(readonly startMs: number) {}

  toSlice(): Slice {
    return {
      startMs: floorTo(this.startMs, PERIODS['5m'].sliceMs),
      steps: new Map([[this.startMs, this.step]]),
      lists: eachList((name) => {
        const keys = this.lists[name];
        return new ClientList(
          keys.all().map((last) => rowOf(name, last)),
          keys.floor,
        ).trimmed(MOST_IN_MEMORY);
      }),
      clients: this.clients(),
    };
  }

  private clients(): readonly RememberedClient[] {
    // The rows of one request share its charges.
    const requests = new Map<
      readonly Charge[],
      { last: LastRequest; weight: number; atMs: number; refused: boolean }
    >();
    for (const last of Object.values(this.lists).flatMap((keys) => keys.all())) {
      const { charges, count, atMs, refused } = last;
      if (charges.length === 0) continue;
      const other = requests.get(charges);
      if (other === undefined) requests.set(charges, { last, weight: count, atMs, refused });
      else Object.assign(other, { weight: Math.max(other.weight, count), refused: other.refused || refused });
    }
    const kept = trimClients([...requests.values()], MOST_IN_MEMORY);
    return mergeClients([
      kept.map(({ last: { lastLabel = null, charges }, atMs, refused, weight }) => ({
        label: lastLabel,
        atMs,
        refused,
        weight,
        counters: charges.map(counterOf),
      })),
    ]);
  }
}
