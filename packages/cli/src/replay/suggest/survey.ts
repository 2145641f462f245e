import type { Policy } from 'rate-limiter-core/kernel';
import type { NamedRule } from 'rate-limiter-limiter/admin';
import { namedRules } from '../../named-rules';
import { ClientCounts } from '../clients';
import { Player } from '../player';
import type { Requests } from '../requests';
import { Peaks } from './peaks';
import { gauge, keyKind, whyFixed } from './rules';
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

export interface Survey {
  /** Those that met a request. */
  readonly groups: readonly Group[];
  readonly spanMs: number;
}

/** Plays the requests with no limits, to see how much each client uses under each rule that can be fitted. */
export async function survey(policy: Policy, requests: Requests): Promise<Survey> {
  const tunable = namedRules(policy).filter((rule) => whyFixed(rule) === undefined);
  const mostClients = Math.min(MOST_CLIENTS, MOST_PEAKS / tunable.length);
  const groups = [...new Set(tunable.map(keyKind))].map((kind): Group => {
    const rules = tunable.filter((rule) => keyKind(rule) === kind);
    const peaks = new Peaks(rules.length, mostClients);
    return {
      kind,
      rules,
      peaks,
      requests: new ClientCounts(MOST_COUNTED),
      staticFiles: new ClientCounts(MOST_COUNTED),
    };
  });
  const places = new Map(
    groups.flatMap((group) => group.rules.map(({ name }, place) => [name, { group, place }] as const)),
  );
  const pathPlace = requests.needs.indexOf('path');
  const player = new Player({ ...policy, rules: tunable.map(gauge) }, requests);
  let fromMs: number | undefined;

  await player.play(({ results }, _context, _status, { facts }) => {
    fromMs ??= player.nowMs;
    const counted: Group[] = [];
    for (const { rule, key, limit, remaining } of results) {
      const { group, place } = places.get(rule)!;
      group.peaks.note(key, place, limit - remaining);
      if (counted.includes(group)) continue;
      counted.push(group);
      group.requests.add(key);
      if (isStaticFile(facts[pathPlace])) group.staticFiles.add(key);
    }
  });
  return { groups: groups.filter(({ peaks }) => peaks.size > 0), spanMs: player.nowMs - fromMs! };
}
