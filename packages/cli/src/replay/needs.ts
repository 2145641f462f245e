import { traitsOf } from 'rate-limiter-core/algorithms';
import { attrsOfLimit, attrsOfTable, type ParsedRule, tablesOf } from 'rate-limiter-core/rules';
import type { NamedRule } from 'rate-limiter-limiter/admin';
import { formatCount } from 'rate-limiter-report/format';
import type { Entry, Need } from '../logs/entry';
import type { Gap } from './report';

interface Subject {
  ip: string;
  method?: string;
  path?: string;
  headers?: Record<string, string>;
  attrs?: Record<string, string>;
}

function needsOf(rule: ParsedRule): Need[] {
  const { key, match, count = 'all' } = rule;
  const needs: Need[] = [];
  for (const part of [key].flat()) {
    if (typeof part === 'string' && part.includes(':'))
      needs.push(part.startsWith('header:') ? part.toLowerCase() : part);
  }
  if (typeof match === 'object') {
    if (match.method !== undefined) needs.push('method');
    if (match.path !== undefined) needs.push('path');
    needs.push(...Object.keys(match.attrs ?? {}).map((name) => `attr:${name}`));
  }
  needs.push(
    ...[...tablesOf(rule).flatMap(attrsOfTable), ...attrsOfLimit(rule)].map((name) => `attr:${name}`),
  );
  if (count !== 'all') needs.push('status');
  return [...new Set(needs)];
}

/** Each need once, in the order in which the rules name them. */
export function needsOfAll(rules: readonly ParsedRule[]): Need[] {
  return [...new Set(rules.flatMap(needsOf))];
}

interface Supply {
  readonly need: Need;
  /** Without its `header:` or `attr:`. */
  readonly name: string;
  /** Requests of which the log does not say. */
  unknown: number;
  /** Whether a rule needs it. */
  readonly isUsed: boolean;
  present: number;
}

/** What the rules need to know of a request, and how often the log says it. */
export class Needs {
  private readonly supplies: Supply[];
  /** For each rule, the places of its needs in `all`. */
  private readonly places: Map<string, number[]>;
  private readonly statusPlace: number;
  private requests = 0;

  /** `all` names the facts of each entry. It may hold more than the rules need. */
  constructor(
    private readonly rules: readonly NamedRule[],
    private readonly all: readonly Need[],
  ) {
    const used = needsOfAll(rules);
    this.supplies = this.all.map((need) => {
      return {
        need,
        name: need.slice(need.indexOf(':') + 1),
        unknown: 0,
        isUsed: used.includes(need),
        present: 0,
      };
    });
    this.places = new Map(
      rules.map((rule) => [rule.name, needsOf(rule).map((need) => this.all.indexOf(need))]),
    );
    this.statusPlace = this.all.indexOf('status');
  }

  /** Describes a request to the limiter, and notes what its line lacks. */
  take({ ip, facts }: Entry): Subject {
    const subject: Subject = { ip, method: undefined, path: undefined, headers: undefined, attrs: undefined };
    this.requests++;
    for (let i = 0; i < facts.length; i++) {
      const fact = facts[i];
      const supply = this.supplies[i]!;
      if (!supply.isUsed) continue;
      if (fact === undefined) supply.unknown++;
      if (typeof fact !== 'string') continue;
      supply.present++;
      const { need, name } = supply;
      if (need === 'method' || need === 'path') subject[need] = fact;
      else if (need.startsWith('header:')) (subject.headers ??= {})[name] = fact;
      else if (need !== 'status') (subject.attrs ??= {})[name] = fact;
    }
    return subject;
  }

  /** None means that the client hung up, which always counts. Caddy logs that as 0, and nginx as 499. */
  statusOf({ facts }: Entry): number | undefined {
    if (this.statusPlace < 0) return undefined;
    const status = Number(facts[this.statusPlace] ?? 0);
    return status === 0 || status === 499 ? undefined : status;
  }

  areMet(rule: string, { facts }: Entry): boolean {
    return this.places.get(rule)!.every((place) => facts[place] !== undefined);
  }

  gaps(): Gap[] {
    return this.rules.flatMap(({ name: rule, algorithm, maxWait }): Gap[] => {
      if (traitsOf(algorithm).holdsSlots) {
        const waits = maxWait ? ' Its waits for a slot are not in the figures either.' : '';
        const message = `Rule "${rule}" was left out: a concurrency rule needs to know how long each request was in flight, which replay does not read.${waits}`;
        return [{ rule, needs: 'duration', skipped: true, message }];
      }
      const supplies = this.places.get(rule)!.map((place) => this.supplies[place]!);
      const never = supplies.filter(({ unknown }) => unknown === this.requests);
      const skipped = never.length > 0;
      return (skipped ? never : supplies.filter(({ unknown, present }) => unknown > 0 || present === 0)).map(
        (supply) => ({ rule, needs: supply.need, skipped, message: this.explain(rule, supply) }),
      );
    });
  }

  private explain(rule: string, { need, unknown }: Supply): string {
    const advice = `If the log has it, name the field with --field ${need}=NAME, or describe the lines of a text log with --log-format.`;
    if (unknown === this.requests)
      return `Rule "${rule}" was left out: it needs ${need}, which the log does not record. ${advice}`;
    if (unknown > 0)
      return `Rule "${rule}" needs ${need}, which is missing or redacted in ${formatCount(unknown)} of ${formatCount(this.requests)} lines. It was not applied to those.`;
    return `Rule "${rule}" needs ${need}, which no request has. It ran as the limiter does without one (a key falls back to the address). ${advice}`;
  }
}
