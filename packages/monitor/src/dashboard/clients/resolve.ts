import type { Engine, RequestContext } from 'rate-limiter-core/internal';
import type { BlockList } from '../blocks';
import type { Figures, FoundClients } from '../figures/types';
import { keyParts } from '../rule-summary';
import { addressIn, isRange } from './address';
import { type Candidates, candidatesOfKey, candidatesOfSubject, candidatesOfText } from './candidates';
import { type Counter, idOf } from './counter';
import { type LookupOption, mayBeCopiedSecret } from './lookup-option';
import { mapInTurns } from './peek';
import { withRemembered } from './remembered';
import { read, type Reading } from './standing';
import { isHash, partsOfKey } from './stored-key';
import { type Client, type CounterId, MOST_COUNTERS, type Relation, type Standing } from './types';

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

interface Guess extends Candidates {
  readonly address: RequestContext | undefined;
  readonly lookupFailed: boolean;
}

const RELATIONS: Relation[] = ['own', 'request', 'global'];

/** What refuses comes first, so that it is never among the rows that are left out. */
function byImportance({ row: a }: Reading, { row: b }: Reading): number {
  const rank = ({ waitMs, relation, used }: Standing): number =>
    (waitMs === 0 ? 100 : 0) + 10 * RELATIONS.indexOf(relation) + (used ? 0 : 1);
  return rank(a) - rank(b);
}

/** Turns what an operator typed or chose into counters, and reads them. */
export class Resolver {
  constructor(
    private readonly engine: Engine,
    private readonly figures: Figures,
    private readonly blocks: BlockList,
    private readonly lookup: LookupOption | undefined,
  ) {}

  /** `shown` are counters from an earlier answer, which may have come from a process that knows more than this one. */
  async resolve(client: Client, shown: readonly CounterId[] = []): Promise<Resolution> {
    const { engine } = this;
    const rules = engine.activeRules.all;
    const text = 'text' in client ? client.text : undefined;
    const guess = 'text' in client ? await this.guessFromText(client.text) : await this.guessFromKey(client);
    const keys = [...new Set([...guess.counters.map(({ key }) => key), ...guess.parts])];
    const found = await this.figures.findClients(text === undefined ? { keys } : { keys, label: text });

    const counters = new Map<string, Counter>();
    const add = (counter: Counter): void => {
      const id = idOf(counter.rule.name, counter.key);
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

    const all = await this.withAlike(await this.readAll([...counters.values()], text, isShown));
    const isFound = all.some(
      ({ counter, exists }) => counter.relation === 'own' && (exists || counter.basis === 'known'),
    );
    // Once the client is found, a hash that nothing was counted under is only a wrong guess at what the text is.
    const isWrongGuess = ({ basis, key }: Counter): boolean =>
      basis === 'possible' && isFound && guess.address === undefined && isHash(key);
    const kept = all
      .filter(
        ({ counter, exists }) =>
          exists || isShown(counter) || (counter.basis !== undefined && !isWrongGuess(counter)),
      )
      .sort(byImportance);
    return {
      readings: kept,
      list: guess.address && engine.activeRules.listOf(guess.address),
      isRange: text !== undefined && !isFound && isRange(text, engine),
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
    isShown: (counter: Counter) => boolean,
  ): Promise<Reading[]> {
    const readOne = (counter: Counter): Promise<Reading> => read(this.engine, counter);
    const isClear = (counter: Counter): boolean =>
      text !== undefined &&
      counter.key.includes(text) &&
      !counter.basis &&
      !counter.last &&
      !isShown(counter);
    const safe = await mapInTurns(
      counters.filter((counter) => !isClear(counter)),
      readOne,
    );
    const isSecret = safe.some(
      ({ counter: { key, relation, subject }, exists }) =>
        exists && relation === 'own' && !subject && isHash(key) && key !== text,
    );
    return isSecret ? safe : [...safe, ...(await mapInTurns(counters.filter(isClear), readOne))];
  }

  /** A key that exists under one rule is the client's under every rule that counts by the same thing. */
  private async withAlike(readings: readonly Reading[]): Promise<Reading[]> {
    const byId = new Map(readings.map((reading) => [idOf(reading.row.rule, reading.row.key), reading]));
    const due = new Map<string, Counter>();
    for (const { counter, exists } of readings) {
      if (!exists || counter.relation !== 'own') continue;
      for (const alike of candidatesOfKey(this.engine, counter.key, counter.rule).counters) {
        const id = idOf(alike.rule.name, alike.key);
        const old = byId.get(id);
        if (old?.exists || old?.counter.basis === 'known') continue;
        due.set(id, { ...old?.counter, ...alike, label: counter.label });
      }
    }
    for (const reading of await mapInTurns([...due.values()], (counter) => read(this.engine, counter)))
      byId.set(idOf(reading.row.rule, reading.row.key), reading);
    return [...byId.values()];
  }

  private async guessFromText(text: string): Promise<Guess> {
    const { engine } = this;
    const typed = await candidatesOfText(engine, text);
    const subject = await this.lookup?.subjectOf(text);
    const address = this.addressOf(text);
    if (subject === undefined || subject === 'failed')
      return { ...typed, address, lookupFailed: subject === 'failed' };

    const looked = await this.candidatesOf(subject);
    for (const counter of looked.counters)
      if (mayBeCopiedSecret(counter.key, text, subject)) counter.basis = undefined;
    // The function's counters come last, so that they replace those of the text, which lack the attributes.
    return {
      counters: [...typed.counters, ...looked.counters],
      parts: [...typed.parts, ...looked.parts],
      address:
        address ?? (subject.storedKey === undefined && subject.address !== undefined ? subject : undefined),
      lookupFailed: false,
    };
  }

  private async candidatesOf(subject: RequestContext): Promise<Candidates> {
    const { engine } = this;
    if (subject.text !== undefined) return candidatesOfText(engine, subject.text, true);
    if (subject.storedKey !== undefined) return candidatesOfKey(engine, subject.storedKey, undefined);
    return candidatesOfSubject(engine, subject);
  }

  private async guessFromKey({ rule, key }: Exclude<Client, { text: string }>): Promise<Guess> {
    const { engine } = this;
    const origin = engine.activeRules.all.find(({ name }) => name === rule);
    const address = this.addressOf(key.replace(/^~ip:/, ''));
    const candidates =
      origin === undefined && address !== undefined && !key.startsWith('~')
        ? await candidatesOfText(engine, key)
        : candidatesOfKey(engine, key, origin);
    // A key in clear is what an operator would type, so the function may know its plan.
    const subject = origin?.global || /^[~[]/.test(key) ? undefined : await this.lookup?.subjectOf(key);
    if (typeof subject === 'object')
      for (const looked of (await this.candidatesOf(subject)).counters)
        for (const counter of candidates.counters)
          if (counter.rule === looked.rule && counter.key === looked.key) counter.subject = looked.subject;
    return { ...candidates, address, lookupFailed: subject === 'failed' };
  }

  private addressOf(text: string): RequestContext | undefined {
    const ip = addressIn(text, this.engine);
    return ip === undefined ? undefined : this.engine.contextOf({ ip });
  }

  /** A store cannot be searched by part of a key, but its blocks can, so a lockout is found on any process. */
  private async blockedCombinations(parts: readonly string[]): Promise<Counter[]> {
    const rules = this.engine.activeRules.all.filter(({ definition }) => keyParts(definition).length > 1);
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
