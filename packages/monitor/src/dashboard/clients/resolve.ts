import { counterId } from 'rate-limiter-core';
import { type Admin, isWideRange, partsOfKey } from 'rate-limiter-limiter/admin';
import type { BlockList } from '../blocks';
import type { Figures, FoundClients } from '../figures/types';
import { candidatesOfKey } from './candidates';
import type { Counter } from './counter';
import { read, type Reading } from './counter-row';
import { type Guess, guessAt } from './guess';
import type { LookupOption } from './lookup-option';
import { withRemembered } from './remembered';
import { type Client, type CounterId, type CounterRow, MOST_COUNTERS, type Relation } from './types';

/** The counters that a client really has. No key in it is typed text that the store does not already hold. */
export interface Resolution {
  readonly readings: readonly Reading[];
  readonly list: 'deny' | 'exempt' | undefined;
  readonly isRange: boolean;
  readonly storeDown: boolean;
  readonly lookupFailed: boolean;
  /** Whether more of its requests are remembered than were looked at. */
  readonly more: boolean;
  readonly found: FoundClients;
}

const RELATIONS: Relation[] = ['own', 'request', 'global'];

/** A look-up shares the connection with decisions, and must not hold them up. */
const MOST_AT_ONCE = 32;

async function readInTurns(admin: Admin, counters: readonly Counter[]): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (let at = 0; at < counters.length; at += MOST_AT_ONCE)
    readings.push(
      ...(await Promise.all(counters.slice(at, at + MOST_AT_ONCE).map((counter) => read(admin, counter)))),
    );
  return readings;
}

/** What refuses comes first, so that it is never among the rows that are left out. */
function byImportance({ row: a }: Reading, { row: b }: Reading): number {
  const rank = ({ waitMs, relation, used }: CounterRow): number =>
    (waitMs === 0 ? 100 : 0) + 10 * RELATIONS.indexOf(relation) + (used ? 0 : 1);
  return rank(a) - rank(b);
}

/** Turns what an operator typed or chose into counters, and reads them. */
export class Resolver {
  constructor(
    private readonly admin: Admin,
    private readonly figures: Figures,
    private readonly blocks: BlockList,
    private readonly lookup: LookupOption | undefined,
  ) {}

  /** `shown` are counters from an earlier answer, which may have come from a process that knows more than this one. */
  async resolve(client: Client, shown: readonly CounterId[] = []): Promise<Resolution> {
    const { admin } = this;
    const rules = admin.rules();
    const text = 'text' in client ? client.text : undefined;
    const guess = await guessAt(admin, this.lookup, client);
    const keys = [...new Set([...guess.counters.map(({ key }) => key), ...guess.parts])];
    const found = await this.figures.findClients(text === undefined ? { keys } : { keys, label: text });

    const counters = new Map<string, Counter>();
    const add = (counter: Counter): void => {
      const id = counterId(counter.rule.name, counter.key);
      if (!counters.has(id)) counters.set(id, counter);
    };
    withRemembered(guess, found.clients, rules, text).forEach(add);
    (await this.blockedCombinations(guess.parts)).forEach(add);
    for (const rule of rules)
      if (rule.global) add({ rule, key: 'global', relation: 'global', basis: 'known' });
    const isShown = ({ rule, key }: Counter): boolean =>
      shown.some((id) => id.rule === rule.name && id.key === key);
    for (const { rule: name, key } of shown) {
      const rule = rules.find((each) => each.name === name);
      if (rule !== undefined) add({ rule, key, relation: 'own' });
    }

    const all = await this.withAlike(await this.readAll([...counters.values()], text, guess, isShown));
    const isFound = all.some(
      ({ counter, exists }) => counter.relation === 'own' && (exists || counter.basis === 'known'),
    );
    // Once the client is found, a hash that nothing was counted under is only a wrong guess at what the text is.
    const isWrongGuess = ({ basis, key }: Counter): boolean =>
      basis === 'possible' && isFound && guess.address === undefined && guess.hashes.includes(key);
    const kept = all
      .filter(
        ({ counter, exists }) =>
          exists || isShown(counter) || (counter.basis !== undefined && !isWrongGuess(counter)),
      )
      .sort(byImportance);
    return {
      readings: kept,
      list: guess.address === undefined ? undefined : admin.listOf(guess.address),
      isRange: text !== undefined && !isFound && isWideRange(text, admin.keyOptions.ipv6Subnet),
      storeDown: all.some(({ storeDown }) => storeDown),
      lookupFailed: guess.lookupFailed,
      more: isFound && found.more,
      found,
    };
  }

  /** If the text's hash is a key, the text is a secret, and it is not even sent to the store to be read. */
  private async readAll(
    counters: readonly Counter[],
    text: string | undefined,
    { hashes }: Guess,
    isShown: (counter: Counter) => boolean,
  ): Promise<Reading[]> {
    const isClear = (counter: Counter): boolean =>
      text !== undefined &&
      counter.key.includes(text) &&
      !counter.basis &&
      !counter.last &&
      !isShown(counter);
    const safe = await readInTurns(
      this.admin,
      counters.filter((counter) => !isClear(counter)),
    );
    const isSecret = safe.some(({ counter, exists }) => exists && hashes.includes(counter.key));
    return isSecret ? safe : [...safe, ...(await readInTurns(this.admin, counters.filter(isClear)))];
  }

  /** A key that exists under one rule is the client's under every rule that counts by the same thing. */
  private async withAlike(readings: readonly Reading[]): Promise<Reading[]> {
    const byId = new Map(readings.map((reading) => [counterId(reading.row.rule, reading.row.key), reading]));
    const due = new Map<string, Counter>();
    for (const { counter, exists } of readings) {
      if (!exists || counter.relation !== 'own') continue;
      for (const alike of candidatesOfKey(this.admin, counter.key, counter.rule).counters) {
        const id = counterId(alike.rule.name, alike.key);
        const old = byId.get(id);
        if (old?.exists || old?.counter.basis === 'known') continue;
        due.set(id, { ...old?.counter, ...alike, label: counter.label });
      }
    }
    for (const reading of await readInTurns(this.admin, [...due.values()]))
      byId.set(counterId(reading.row.rule, reading.row.key), reading);
    return [...byId.values()];
  }

  /** A store cannot be searched by part of a key, but its blocks can, so a lockout is found on any process. */
  private async blockedCombinations(parts: readonly string[]): Promise<Counter[]> {
    const rules = this.admin.rules().filter(({ keyParts }) => keyParts.length > 1);
    if (rules.length === 0 || parts.length === 0) return [];
    const counters: Counter[] = [];
    for (const { rule: name, key } of await this.blocks.forLookUp()) {
      const rule = rules.find((each) => each.name === name);
      if (rule !== undefined && partsOfKey(key).some((part) => parts.includes(part)))
        counters.push({ rule, key, relation: 'own' });
      if (counters.length > MOST_COUNTERS) break;
    }
    return counters;
  }
}
