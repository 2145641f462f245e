import type { RuleResult } from 'rate-limiter-core';
import type { NamedRule } from 'rate-limiter-limiter/admin';
import { Counted, HeavyHitters } from 'rate-limiter-report';
import type { Fact } from '../../logs/entry';
import { Ceilings } from './ceilings';
import { Peaks } from './peaks';
import { keyKind } from './rules';
import { isStaticFile } from './static-files';

/** Clients followed exactly, times the rules that follow them. */
const MOST_PEAKS = 600_000;
const MOST_CLIENTS = 200_000;
/** Only the few clients that send much of the log are looked up in these counts. */
const MOST_COUNTED = 20_000;

export class RequestCount extends Counted {
  staticFiles = 0;
}

/** The rules with one kind of key, and what their clients did. */
export interface Group {
  readonly kind: string;
  readonly rules: readonly NamedRule[];
  readonly peaks: Peaks;
  readonly ceilings: Ceilings;
  readonly requests: HeavyHitters<RequestCount>;
}

/** How much each client has used so far, under rules that have no limits. */
export class Survey {
  requests = 0;
  spanMs = 0;
  private fromMs: number | undefined;
  private readonly all: readonly Group[];

  constructor(rules: readonly NamedRule[]) {
    const mostClients = Math.min(MOST_CLIENTS, MOST_PEAKS / rules.length);
    this.all = [...new Set(rules.map(keyKind))].map((kind): Group => {
      const own = rules.filter((rule) => keyKind(rule) === kind);
      return {
        kind,
        rules: own,
        peaks: new Peaks(own.length, mostClients),
        ceilings: new Ceilings(own.length),
        requests: new HeavyHitters(MOST_COUNTED, RequestCount),
      };
    });
  }

  /** Those that met a request. */
  get groups(): Group[] {
    return this.all.filter(({ peaks }) => peaks.size > 0);
  }

  add(results: readonly RuleResult[], timeMs: number, path: Fact): void {
    this.requests++;
    this.spanMs = timeMs - (this.fromMs ??= timeMs);
    for (const { rules, peaks, ceilings, requests } of this.all) {
      let key: string | undefined;
      const used = rules.map(({ name }) => {
        const result = results.find(({ rule }) => rule === name);
        key ??= result?.key;
        return result === undefined ? 0 : result.limit - result.remaining;
      });
      if (key === undefined) continue;
      peaks.note(key, used);
      ceilings.note(key, used);
      requests.add(key).staticFiles += Number(isStaticFile(path));
    }
  }
}
