import type { Policy } from 'rate-limiter-core/kernel';
import { Counted, HeavyHitters } from 'rate-limiter-report';
import { ClientCounts } from '../clients';
import { Player } from '../player';
import type { Recording } from '../recording';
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
  /** Only of the store's limits, since those of the rules and the log are in the study. */
  readonly warnings: readonly string[];
}

/** A stretch of the log. */
export interface Sample {
  readonly requests: number;
  /** The only ones that could be refused. */
  readonly atRisk: Recording;
  /** So many of those come before the stretch, and only fill the counters. */
  readonly warmUp: number;
  readonly hasPaths: boolean;
  /** Whether the refused clients will be listed, with their user agents and paths. */
  readonly listsClients?: boolean;
}

function shortened(text: string): string {
  // Joining makes a copy, where a slice would keep the whole text alive.
  return text.length > LONGEST_TEXT ? [text.slice(0, LONGEST_TEXT), '...'].join('') : text;
}

/** Runs the requests through the limiter. Shadow rules are enforced, to show what they will do once they are. */
export async function trial(
  policy: Policy,
  { requests, atRisk, warmUp, hasPaths, listsClients }: Sample,
  fittedRules: ReadonlySet<string>,
  /** The keys of clients that are not ordinary. */
  setAside?: ReadonlySet<string>,
): Promise<Trial> {
  const player = new Player(
    { ...policy, rules: policy.rules.map((rule) => ({ ...rule, mode: undefined })) },
    atRisk,
  );
  const pathPlace = atRisk.needs.indexOf('path');
  const agentPlace = atRisk.needs.indexOf('header:user-agent');
  const totals = { requests, refused: 0, staticFiles: 0, refusedAnyway: 0, hasPaths };
  const ordinary = { requests, refusedStaticFiles: 0 };
  const clients = new ClientCounts<RefusalDetail>(MOST_CLIENTS);
  let played = 0;

  await player.play(({ allowed, results }, _context, _status, { ip, facts }) => {
    if (played++ < warmUp) return;
    const path = facts[pathPlace];
    const isOrdinary = !setAside?.size || !results.some(({ key }) => setAside.has(key));
    if (!isOrdinary) ordinary.requests--;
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
    if (agent && listsClients) client.detail.agents.add(shortened(agent));
    if (path && listsClients) client.detail.paths.add(shortened(path));
    totals.refused++;
    if (fitted === undefined) totals.refusedAnyway++;
    if (!isStaticFile(path)) return;
    totals.staticFiles++;
    client.detail.staticFiles++;
    if (isOrdinary && fitted !== undefined) ordinary.refusedStaticFiles++;
  });
  return { ...totals, clients, ordinary, warnings: player.storeWarnings() };
}
