import { counterId } from 'rate-limiter-core';
import { type Admin, FALLBACK_MARK, isWideRange, partsOfKey } from 'rate-limiter-limiter/admin';
import { formatCount, quoted } from 'rate-limiter-report/format';
import type { BlockList } from '../blocks';
import type { CounterId, Figures, Seen, Sighting } from '../figures/types';
import { conflict, Who } from '../figures/who';
import type { LookupOption } from './lookup-option';
import { type Named, namedBy } from './named';
import { rowsOf } from './rows';
import { refusalsOf, sightingsOf } from './seen';
import { type Counter, inTurns, read, type Reading } from './stored';
import type { Client, Lookup, SeenRow, Statement } from './types';
import { RECENT_MS, refusalOf, verdictOf, verdictOfMany } from './verdict';
import { sentences } from './words';

const MOST_CLIENTS = 10;
/** Of one client's sightings. One that changes its address with every request has a counter for each. */
const MOST_SIGHTINGS = 20;
const MOST_BLOCKED_COMBINATIONS = 40;
const MOST_ROWS = 100;

const LISTED: Record<'deny' | 'exempt', Statement> = {
  deny: { tone: 'refused', text: 'This address is on the deny list, so it is always refused.' },
  exempt: { tone: 'good', text: 'This address is on the exempt list, so no rule or block applies to it.' },
};
const RANGE =
  "This is a range of addresses, and the rules count each address apart. To refuse it, add it to the limiter's deny list.";

export interface Inspection extends Lookup {
  readonly list: 'deny' | 'exempt' | undefined;
  readonly readings: readonly Reading[];
}

/** Puts what was seen of a client beside what the store holds. It charges nothing. */
export class Inspector {
  constructor(
    private readonly admin: Admin,
    private readonly figures: Figures,
    private readonly blocks: BlockList,
    private readonly lookup: LookupOption | undefined,
  ) {}

  async inspect(client: Client): Promise<Inspection> {
    const { admin } = this;
    const text = 'text' in client ? client.text : client.key;
    const seen = await this.figures.seen();
    const rules = admin.rules();
    const who = new Who(rules);
    const named = await namedBy(admin, this.lookup, client, ({ rule, key }) =>
      seen.sightings.some(({ counters }) => counters.some((each) => each.key === key && each.rule === rule)),
    );
    const sightings = sightingsOf(who, seen, named, 'text' in client ? text : '');
    const { clients, more } = who.clientsIn(sightings, MOST_CLIENTS);
    const found = [...named.counters, ...named.given, ...(await this.blockedCombinations(named.parts))];
    const isUnmatched = found.length + clients.length === 0;
    const direct = [...found, ...(isUnmatched || named.address !== undefined ? named.possible : [])];

    const isOne = clients.length <= 1;
    const readAll = this.reader(who, named);
    const ofClients: Reading[][] = [];
    for (const { identity, sightings: own } of clients)
      ofClients.push(
        await readAll(
          direct.filter((each) => !conflict(identity, who.identityOf([each]))),
          own,
        ),
      );
    const ofText = await readAll(direct, isOne ? sightings : []);
    const readings = isOne ? ofText : [...ofClients.flat(), ...ofText];
    const { rows, ownCounterOf } = rowsOf(who, seen, readings, sightings);

    const judge = (own: readonly Reading[], its: readonly Sighting[]): Statement => {
      // The counter for requests without a key says nothing of those with one.
      const known =
        its.length > 0 ? own : own.filter((each) => !each.key.startsWith(FALLBACK_MARK) || refusalOf([each]));
      return verdictOf(rules, known, refusalsOf(its, seen.nowMs), this.doubts(named, seen, own, its));
    };
    const seenRows = clients.map((each, i): SeenRow => ({
      label: each.label,
      counter: ownCounterOf(each),
      agoMs: Math.max(0, seen.nowMs - Math.max(...each.sightings.map(({ atMs }) => atMs))),
      refusals: refusalsOf(each.sightings, seen.nowMs),
      verdict: judge(isOne ? readings : ofClients[i]!, each.sightings),
    }));

    const list = named.address === undefined ? undefined : admin.listOf(named.address);
    const isDown = readings.some(({ storeDown }) => storeDown);
    let verdict = isOne ? judge(readings, sightings) : verdictOfMany(seenRows, more, readings);
    if (list !== undefined) verdict = LISTED[list];
    else if (isUnmatched && isWideRange(text, admin.keyOptions.ipv6Subnet))
      verdict = { tone: 'delayed', text: RANGE };
    else if (isUnmatched && !isDown && named.address === undefined) verdict = this.unmatched(readings, seen);

    const wanted = text.toLowerCase();
    const similar = isUnmatched
      ? seen.sightings.flatMap(({ label }) => (label?.toLowerCase().includes(wanted) ? label : []))
      : [];
    const notes = [
      named.lookupFailed &&
        "The app's lookup function failed, so the text was matched without it. The process has logged a warning.",
      similar.length > 0 && `These names are like it: ${quoted(similar)}. Type one in full.`,
      isUnmatched &&
        this.lookup === undefined &&
        named.address === undefined &&
        rules.length > 0 &&
        'To find an idle account, or an account by its API key, give the dashboard a lookup function.',
      rows.length > MOST_ROWS && `Only ${MOST_ROWS} of ${formatCount(rows.length)} counters are shown.`,
    ].filter((note) => note !== false);
    return { verdict, notes, seen: seenRows, rows: rows.slice(0, MOST_ROWS), list, readings };
  }

  /** Gives the function that reads one client's counters. Clients that share a counter and its terms share a reading. */
  private reader(
    who: Who,
    { given }: Named,
  ): (direct: readonly CounterId[], sightings: readonly Sighting[]) => Promise<Reading[]> {
    const rules = this.admin.rules();
    const cache = new Map<string, Promise<Reading>>();
    return (direct, sightings) => {
      const latest = sightings
        .slice(0, MOST_SIGHTINGS)
        .sort((a, b) => b.atMs - a.atMs)
        .flatMap(({ counters }) => counters);
      const counters = new Map<string, Counter>();
      // A key under one rule is the client's under every rule that counts by the same thing.
      for (const rule of rules) {
        const alike = [...direct, ...latest].filter(
          (each) => who.kindOf(each.rule) === who.kindOf(rule.name),
        );
        for (const key of rule.global ? ['global'] : alike.map((each) => each.key)) {
          const isIt = (each: CounterId): boolean => each.rule === rule.name && each.key === key;
          counters.set(counterId(rule.name, key), {
            rule,
            key,
            terms: given.find(isIt)?.terms,
            last: latest.find((each) => isIt(each) && each.algorithm === rule.definition.algorithm),
            isDirect: rule.global || direct.some((each) => each.key === key),
          });
        }
      }
      return inTurns([...counters.values()], (counter) => {
        const id = JSON.stringify([counter.rule.name, counter.key, counter.last, counter.isDirect]);
        return cache.get(id) ?? cache.set(id, read(this.admin, counter)).get(id)!;
      });
    };
  }

  /** What may refuse a client besides the counters that were read. */
  private doubts(
    { address }: Named,
    { isWhole, nowMs, sightings: all }: Seen,
    readings: readonly Reading[],
    sightings: readonly Sighting[],
  ): string[] {
    const overload = this.admin.overload();
    const gotPastLists = sightings.some(
      ({ atMs, counters }) => counters.length > 0 && nowMs - atMs <= RECENT_MS,
    );
    const isShedding =
      overload.some(({ overloaded, queued }) => overloaded || queued > 0) ||
      all.some(({ refusal, atMs }) => refusal?.reason === 'overload' && nowMs - atMs <= RECENT_MS);
    const restsOnSightings = overload.length > 0 || readings.some(({ isDirect }) => !isDirect);
    return [
      !isWhole && restsOnSightings && 'what other processes have seen of it',
      sightings.length > MOST_SIGHTINGS && 'the counters of its older requests',
      address === undefined &&
        !gotPastLists &&
        this.admin.hasDenyList() &&
        'whether its address is on the deny list',
      isShedding && 'whether the overload will shed it',
    ].filter((doubt) => doubt !== false);
  }

  private unmatched(readings: readonly Reading[], { isWhole }: Seen): Statement {
    const refusal = refusalOf(readings.filter(({ rule }) => rule.global));
    const text = sentences(
      `Nothing is stored under this text, and ${isWhole ? 'no such request is remembered' : 'this process remembers no such request'}.`,
      refusal && `Every client is refused ${refusal}`,
    );
    return { tone: refusal ? 'refused' : 'delayed', text };
  }

  /** A store cannot be searched by part of a key, but its blocks can, so a lockout is found on any process. */
  private async blockedCombinations(parts: readonly string[]): Promise<CounterId[]> {
    const combined = this.admin.rules().flatMap(({ name, keyParts }) => (keyParts.length > 1 ? name : []));
    if (combined.length === 0 || parts.length === 0) return [];
    return (await this.blocks.forLookUp())
      .filter(
        ({ rule, key }) => combined.includes(rule) && partsOfKey(key).some((part) => parts.includes(part)),
      )
      .slice(0, MOST_BLOCKED_COMBINATIONS);
  }
}
