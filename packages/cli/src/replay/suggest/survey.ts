import type { RuleResult } from 'rate-limiter-core';
import type { NamedRule } from 'rate-limiter-limiter/admin';
import type { Fact } from '../../logs/entry';
import { ClientCounts } from '../clients';
import { Ceilings } from './ceilings';
import { Peaks } from './peaks';
import { keyKind } from './rules';
import { isStaticFile } from './static-files';

/** Clients followed exactly, times the rules that follow them. */
const MOST_PEAKS = 600_000;
const MOST_CLIENTS = 200_000;
/** Only the few clients that send much of the log are looked up in these counts. */
const MOST_COUNTED = 5000;

/** The rules with one kind of key, and what their clients did. */
export interface Group {
  readonly kind: string;
  readonly rules: readonly NamedRule[];
  readonly peaks: Peaks;
  readonly requests: ClientCounts;
  readonly staticFiles: ClientCounts;
}

/** How much each client has used so far, under rules that have no limits. */
export class Survey {
  requests = 0;
  spanMs = 0;
  readonly ceilings: Ceilings;
  private fromMs: number | undefined;
  private readonly all: readonly Group[];
  private readonly places: ReadonlyMap<string, { group: Group; place: number }>;

  constructor(rules: readonly NamedRule[]) {
    const mostClients = Math.min(MOST_CLIENTS, MOST_PEAKS / rules.length);
    this.all = [...new Set(rules.map(keyKind))].map((kind): Group => {
      const own = rules.filter((rule) => keyKind(rule) === kind);
      return {
        kind,
        rules: own,
        peaks: new Peaks(own.length, mostClients),
        requests: new ClientCounts(MOST_COUNTED),
        staticFiles: new ClientCounts(MOST_COUNTED),
      };
    });
    this.places = new Map(
      this.all.flatMap((group) => group.rules.map(({ name }, place) => [name, { group, place }] as const)),
    );
    this.ceilings = new Ceilings(rules.map(({ name }) => name));
  }

  /** Those that met a request. */
  get groups(): Group[] {
    return this.all.filter(({ peaks }) => peaks.size > 0);
  }

  add(results: readonly RuleResult[], timeMs: number, path: Fact): void {
    this.requests++;
    this.spanMs = timeMs - (this.fromMs ??= timeMs);
    const counted: Group[] = [];
    for (const { rule, key, limit, remaining } of results) {
      const { group, place } = this.places.get(rule)!;
      group.peaks.note(key, place, limit - remaining);
      this.ceilings.note(rule, key, limit - remaining);
      if (counted.includes(group)) continue;
      counted.push(group);
      group.requests.add(key);
      if (isStaticFile(path)) group.staticFiles.add(key);
    }
  }
}
