import type { Charge } from 'rate-limiter-core';
import { ClientList, type CountedRow } from './client-list';
import { FrequentKeys, type Sighting } from './frequent-keys';
import { MOST_IN_MEMORY } from './history';
import { mergeClients, type RememberedClient, trimClients } from './known-clients';
import { eachList, floorTo, type Slice } from './slice';
import { Step } from './step';
import { type KnownCounter, type ListName, PERIODS, type Reason } from './types';

/** What a refusal's row has beside its key. Rule names hold no line break. In the heaviest list a group is a rule. */
export function refusalGroup(reason: Reason, rule: string, keyRule: string): string {
  return `${reason}\n${rule}\n${keyRule}`;
}

function rowOf(list: ListName, { group, key, label = null, count, ceiling }: Sighting): CountedRow {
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

/** An override may end before the client's next request, so the configured terms are kept. */
function counterOf(charge: Charge): KnownCounter {
  const { rule, key, cost, limit, capacity, windowMs, aligned, calendar } = charge.configured ?? charge;
  const { name, algorithm } = rule;
  return { rule: name, algorithm, key, cost, limit, capacity, windowMs, aligned: aligned === true, calendar };
}

/** What is counted during one step, in the shape that is cheapest for a request to add to. */
export class Tally {
  readonly step = new Step();
  readonly lists = eachList(() => new FrequentKeys());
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
          keys.all().map((sighting) => rowOf(name, sighting)),
          keys.floor,
        ).trimmed(MOST_IN_MEMORY);
      }),
      clients: this.clients(),
    };
  }

  private clients(): readonly RememberedClient[] {
    // The sightings of one request share its charges.
    const requests = new Map<
      readonly Charge[],
      { sighting: Sighting; weight: number; atMs: number; refused: boolean }
    >();
    for (const sighting of Object.values(this.lists).flatMap((keys) => keys.all())) {
      const { charges, count, atMs, refused } = sighting;
      if (charges.length === 0) continue;
      const other = requests.get(charges);
      if (other === undefined) requests.set(charges, { sighting, weight: count, atMs, refused });
      else Object.assign(other, { weight: Math.max(other.weight, count), refused: other.refused || refused });
    }
    const kept = trimClients([...requests.values()], MOST_IN_MEMORY);
    return mergeClients([
      kept.map(({ sighting: { lastLabel = null, charges }, atMs, refused, weight }) => ({
        label: lastLabel,
        atMs,
        refused,
        weight,
        counters: charges.map(counterOf),
      })),
    ]);
  }
}
