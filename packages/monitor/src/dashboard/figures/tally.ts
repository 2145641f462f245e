import type { Charge } from 'rate-limiter-core';
import { termsOf } from 'rate-limiter-limiter/admin';
import { Counted, HeavyHitters } from 'rate-limiter-report';
import { ClientList, type CountedRow } from './client-list';
import { MOST_IN_MEMORY } from './history';
import { mergeSightings, trimSightings } from './sightings';
import { eachList, floorTo, type Slice } from './slice';
import { Step } from './step';
import { type KnownCounter, type ListName, LISTS, PERIODS, type Reason, type Sighting } from './types';

const MOST_KEYS = 2048;
/** Besides the newest. */
const MOST_SIGHTINGS_OF_KEY = 8;

/** A sighting in the shape that is cheapest for a request to add to. */
interface Requests {
  charges: readonly Charge[];
  readonly label: string | null;
  readonly refused: boolean;
  /** Their row in the list of the refused. */
  readonly refusal: KeyCount | undefined;
  atMs: number;
  weight: number;
  next: Requests | undefined;
}

function haveSameCounters(a: readonly Charge[], b: readonly Charge[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++)
    if (a[i]!.key !== b[i]!.key || a[i]!.rule.name !== b[i]!.rule.name) return false;
  return true;
}

/** A row of a list, and the requests that are remembered under it. */
export class KeyCount extends Counted {
  label: string | null = null;
  shared = false;
  first: Requests | undefined = undefined;

  /** Call it for each request, after it has been counted. */
  name(label: string | null): this {
    if (this.count === 1) this.label = label;
    else if (this.label !== label) this.shared = true;
    return this;
  }

  remember(
    charges: readonly Charge[],
    label: string | null,
    atMs: number,
    refused: boolean,
    refusal?: KeyCount,
  ): void {
    let length = 0;
    for (let each = this.first; each !== undefined; each = each.next) {
      const isAlike = each.label === label && each.refused === refused && each.refusal === refusal;
      if (isAlike && haveSameCounters(each.charges, charges)) {
        each.charges = charges;
        each.atMs = atMs;
        each.weight++;
        return;
      }
      if (++length === MOST_SIGHTINGS_OF_KEY) each.next = undefined;
    }
    this.first = { charges, label, refused, refusal, atMs, weight: 1, next: this.first };
  }
}

/** What a refusal's row has beside its key. Rule names hold no line break. In the heaviest list a group is a rule. */
export function refusalGroup(reason: Reason, rule: string, keyRule: string): string {
  return `${reason}\n${rule}\n${keyRule}`;
}

function rowOf(list: ListName, { group, key, label, shared, count, ceiling }: KeyCount): CountedRow {
  const [reason, rule, keyRule] = list === 'heaviest' ? [null, group, group] : group.split('\n');
  return {
    key: key || null,
    keyRule: keyRule || null,
    rule: rule || null,
    reason: reason as Reason | null,
    label: shared ? null : label,
    shared: shared || undefined,
    count,
    ceiling,
  };
}

function counterOf(charge: Charge): KnownCounter {
  return { rule: charge.rule.name, algorithm: charge.rule.algorithm, key: charge.key, ...termsOf(charge) };
}

/** What is counted during one step. */
export class Tally {
  readonly step = new Step();
  readonly lists = eachList(() => new HeavyHitters(MOST_KEYS, KeyCount));

  constructor(readonly startMs: number) {}

  toSlice(): Slice {
    return {
      startMs: floorTo(this.startMs, PERIODS['5m'].sliceMs),
      steps: new Map([[this.startMs, this.step]]),
      lists: eachList((name) => {
        const keys = this.lists[name];
        const rows = keys.all().map((each) => rowOf(name, each));
        return new ClientList(rows, keys.floor).trimmed(MOST_IN_MEMORY);
      }),
      sightings: this.sightings(),
    };
  }

  private sightings(): Sighting[] {
    const all: Requests[] = [];
    for (const { first } of LISTS.flatMap((name) => this.lists[name].all()))
      for (let each = first; each !== undefined; each = each.next) all.push(each);
    return mergeSightings(
      trimSightings(all, MOST_IN_MEMORY).map(({ charges, label, refused, refusal, atMs, weight }) => {
        const row = refusal && rowOf('refused', refusal);
        const cause = row && { reason: row.reason!, rule: row.rule, key: row.key };
        // The limit of 0 that a bad cost gets is not the client's.
        const counters = charges.filter(({ rule }) => !rule.unpriced).map(counterOf);
        return { label, atMs, refused, refusal: cause, weight, counters };
      }),
    );
  }
}
