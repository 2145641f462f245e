import type { Policy } from 'rate-limiter-core/kernel';
import { Counted, HeavyHitters } from 'rate-limiter-report';
import { ClientCounts } from '../clients';
import { Player } from '../player';
import type { Gap } from '../report';
import type { Requests } from '../requests';
import { isStaticFile } from './static-files';

const MOST_CLIENTS = 5000;
const MOST_TEXTS = 32;
const LONGEST_TEXT = 160;

/** Of one client's refused requests. */
export interface RefusalDetail {
  staticFiles: number;
  readonly agents: HeavyHitters<Counted>;
  readonly paths: HeavyHitters<Counted>;
}

/** What a policy refused. */
export interface Trial {
  readonly requests: number;
  readonly refused: number;
  readonly staticFiles: number;
  /** Of the refused: by the deny list or by rules that were not fitted, and by no fitted rule. */
  readonly refusedAnyway: number;
  readonly clients: ClientCounts<RefusalDetail>;
  /** The requests of the clients that were not set aside, and their static files that a fitted rule refused. */
  readonly ordinary: { readonly requests: number; readonly refusedStaticFiles: number };
  readonly hasPaths: boolean;
  readonly matchedRules: ReadonlySet<string>;
  readonly gaps: readonly Gap[];
  readonly warnings: readonly string[];
}

interface TrialOptions {
  readonly fittedRules: ReadonlySet<string>;
  /** The keys of clients that are not ordinary. */
  readonly setAside?: ReadonlySet<string>;
  /** So many requests at the start only fill the counters. */
  readonly warmUp?: number;
}

function shortened(text: string): string {
  // Joining makes a copy, where a slice would keep the whole text alive.
  return text.length > LONGEST_TEXT ? [text.slice(0, LONGEST_TEXT), '...'].join('') : text;
}

/** Runs the requests through the limiter. Shadow rules are enforced, to show what they will do once they are. */
export async function trial(
  policy: Policy,
  requests: Requests,
  { fittedRules, setAside, warmUp = 0 }: TrialOptions,
): Promise<Trial> {
  const player = new Player(
    { ...policy, rules: policy.rules.map((rule) => ({ ...rule, mode: undefined })) },
    requests,
  );
  const pathPlace = requests.needs.indexOf('path');
  const agentPlace = requests.needs.indexOf('header:user-agent');
  const totals = { requests: 0, refused: 0, staticFiles: 0, refusedAnyway: 0, hasPaths: false };
  const ordinary = { requests: 0, refusedStaticFiles: 0 };
  const clients = new ClientCounts<RefusalDetail>(MOST_CLIENTS);
  const matchedRules = new Set<string>();
  let played = 0;

  await player.play(({ allowed, results }, _context, _status, { ip, facts }) => {
    if (played++ < warmUp) return;
    const path = facts[pathPlace];
    const isOrdinary = !results.some(({ key }) => setAside?.has(key));
    totals.requests++;
    totals.hasPaths ||= typeof path === 'string';
    if (isOrdinary) ordinary.requests++;
    for (const { rule } of results) matchedRules.add(rule);
    if (allowed) return;

    const refusals = results.filter((result) => !result.allowed);
    const fitted = refusals.find(({ rule }) => fittedRules.has(rule));
    const client = clients.add((fitted ?? refusals[0])?.key ?? ip);
    client.detail ??= {
      staticFiles: 0,
      agents: new HeavyHitters(MOST_TEXTS, Counted),
      paths: new HeavyHitters(MOST_TEXTS, Counted),
    };
    const agent = facts[agentPlace];
    if (agent) client.detail.agents.add(shortened(agent));
    if (path) client.detail.paths.add(shortened(path));
    totals.refused++;
    if (fitted === undefined) totals.refusedAnyway++;
    if (!isStaticFile(path)) return;
    totals.staticFiles++;
    client.detail.staticFiles++;
    if (isOrdinary && fitted !== undefined) ordinary.refusedStaticFiles++;
  });
  return {
    ...totals,
    clients,
    ordinary,
    matchedRules,
    gaps: player.needs.gaps(),
    warnings: player.warnings(),
  };
}
